package optim

// A span is a range of indexes that starts in the first lane.
type span struct{ from, to int }

// biases returns where the layer's biases lie.
func (l Layer) biases() []span {
	if l.shape.ColStep == l.Lanes {
		return []span{{from: l.start, to: l.Bias(l.Units, 0)}}
	}
	spans := make([]span, l.Units)
	for unit := range spans {
		spans[unit] = span{from: l.Bias(unit, 0), to: l.Bias(unit, l.Lanes)}
	}
	return spans
}

// weights returns where the rest of the layer lies, with any padding in between.
func (l Layer) weights() []span {
	if l.Lanes == 1 {
		return []span{{from: l.Weight(0, 0, 0), to: l.Weight(l.Inputs, 0, 0)}}
	}
	spans := make([]span, l.Units)
	for unit := range spans {
		spans[unit] = span{from: l.Weight(0, unit, 0), to: l.Weight(l.Inputs, unit, 0)}
	}
	return spans
}

// inSpans returns an update that takes all the weights, and applies another to some of them, chunk by chunk.
func (b *Builder) inSpans(spans []span, update Update) Update {
	size := chunkSize(b.lanes)
	return func(c Chunk) {
		for _, s := range spans {
			for from := s.from; from < s.to; from += size {
				to := min(from+size, s.to)
				update(Chunk{Weights: c.Weights[from:to], Gradient: c.Gradient[from:to], offset: from})
			}
		}
	}
}

// inChunks is inSpans for every weight.
func (b *Builder) inChunks(update Update) Update {
	return b.inSpans([]span{{to: b.optimizer.size}}, update)
}
