package tasks

import (
	"context"
	"math"
)

func (n *network) batchRows() int {
	if n.shape.Batch == 0 {
		return len(n.split.train)
	}
	return min(n.shape.Batch, len(n.split.train))
}

func (n *network) StepsPerEpoch() int {
	return (len(n.split.train) + n.batchRows() - 1) / n.batchRows()
}

func (n *network) Train(ctx context.Context, epoch int, step func(w, g []float32)) ([][]float64, error) {
	n.order = append(n.order[:0], n.split.train...)
	size := n.batchRows()
	if n.shape.Shuffle && size < len(n.order) {
		shuffle(n.order, n.split.Seed, orderStream+uint64(epoch))
	}
	sums := n.startSums(min(size, chunkRows), n.means[0], nil)
	for rest := n.order; len(rest) > 0; rest = rest[min(size, len(rest)):] {
		batch := rest[:min(size, len(rest))]
		for from := 0; from < len(batch); from += chunkRows {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			chunk := batch[from:min(from+chunkRows, len(batch))]
			n.forward(chunk)
			n.loss.train(len(chunk)*n.lanes, 1/float32(len(batch)))
			n.backward(len(chunk), from > 0)
			sums.count(len(chunk))
		}
		step(n.weights, n.gradient)
	}
	if sums.finish(); len(n.split.validation) == 0 {
		return n.means[:1], nil
	}
	_, err := n.score(ctx, n.split.validation)
	return n.means[:], err
}

func (n *network) Test(ctx context.Context) ([][]float64, error) {
	if len(n.split.test) == 0 {
		return nil, nil
	}
	return n.score(ctx, n.split.test)
}

// score returns the mean loss over the rows, and their accuracy or their error in the target's own units.
func (n *network) score(ctx context.Context, rows []int32) ([][]float64, error) {
	clear(n.hits)
	means := n.means[1:]
	sums := n.startSums(min(len(rows), chunkRows), means[0], means[1])
	for from := 0; from < len(rows); from += chunkRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chunk := rows[from:min(from+chunkRows, len(rows))]
		n.forward(chunk)
		n.loss.score(len(chunk) * n.lanes)
		sums.count(len(chunk))
	}
	if sums.finish(); n.task.target == number {
		for lane, loss := range means[0] {
			means[1][lane] = math.Sqrt(loss) * n.split.Target.Spread
		}
	}
	return means, nil
}

func (n *network) BlewUp(_ int, loss float64) bool {
	// Untrained weights score about 0.7 or more on standardized data, so most runs need no further pass.
	if loss < 0.1*blowUpFactor {
		return false
	}
	start, _ := newNetwork(n.task, n.split, n.config, 1).score(context.Background(), n.split.train)
	return loss > blowUpFactor*start[0][0]
}
