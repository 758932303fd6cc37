package train

// Some rules train one set of weights, and give the average of many as their result. For them the model and the
// optimizer swap arrays after an epoch's last update, and swap back before the next epoch's first gradient.
// So whatever validates, tests, pauses or saves a run between epochs finds the average in the model.

// beginEpoch returns the function that makes the next epoch's updates.
func (p *pack) beginEpoch() (step func(weights, gradient []float32)) {
	p.epoch++
	average := p.optimizer.Average()
	if average == nil {
		return p.optimizer.Step
	}
	if p.epoch > 1 {
		swap(p.model.Weights(), average)
	}
	stepsLeft := p.model.StepsPerEpoch()
	if p.updates > 0 {
		stepsLeft = min(stepsLeft, p.updates-(p.epoch-1)*stepsLeft)
	}
	return func(weights, gradient []float32) {
		p.optimizer.Step(weights, gradient)
		stepsLeft--
		if stepsLeft == 0 {
			swap(weights, average)
		}
	}
}

func swap(a, b []float32) {
	var block [512]float32
	for len(a) > 0 {
		n := copy(block[:], a)
		copy(a, b[:n])
		copy(b, block[:n])
		a = a[n:]
		b = b[n:]
	}
}
