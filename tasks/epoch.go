package tasks

import (
	"context"
	"math"

	"github.com/sweep/sweep/internal/vec"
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
	sums := n.newSums(min(size, chunkRows), false)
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
	loss := sums.means()[:1]
	if len(n.split.validation) == 0 {
		return loss, nil
	}
	validation, err := n.score(ctx, n.split.validation)
	return append(loss, validation...), err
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
	sums := n.newSums(min(len(rows), chunkRows), n.task.target != number)
	for from := 0; from < len(rows); from += chunkRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chunk := rows[from:min(from+chunkRows, len(rows))]
		n.forward(chunk)
		n.loss.score(len(chunk) * n.lanes)
		sums.count(len(chunk))
	}
	means := sums.means()
	if n.task.target == number {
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

// chunksInSums stays within the terms that vec.LogitSlope can hold back.
const chunksInSums = 120

// sums moves a network's running sums into float64 before float32 loses their digits.
type sums struct {
	*network
	height       int // rows of the running sums in use
	withHits     bool
	chunks, rows int
	loss, right  []float64
}

func (n *network) newSums(height int, withHits bool) sums {
	return sums{network: n, height: height, withHits: withHits, loss: make([]float64, n.lanes), right: make([]float64, n.lanes)}
}

func (s *sums) count(rows int) {
	s.rows += rows
	if s.chunks++; s.chunks%chunksInSums == 0 {
		s.flush()
	}
}

func (s *sums) flush() {
	if settle := s.network.loss.settle; settle != nil {
		settle(s.height * s.lanes)
	}
	s.drain(s.loss, s.losses)
	if s.withHits {
		s.drain(s.right, s.hits)
	}
}

func (s *sums) drain(totals []float64, running []float32) {
	rows := vec.Matrix{Data: running, Rows: s.height, Cols: 1, RowStep: s.lanes, ColStep: 1, Lanes: s.lanes}
	vec.NewProduct(s.total, vec.Matrix{Data: []float32{1}, Rows: 1, Cols: s.height, Lanes: 1}, rows).Run()
	for lane := range totals {
		totals[lane] += float64(s.total.Data[lane])
	}
	clear(running[:s.height*s.lanes])
}

func (s *sums) means() [][]float64 {
	s.flush()
	for lane := range s.loss {
		s.loss[lane] /= float64(s.rows)
		s.right[lane] /= float64(s.rows)
	}
	return [][]float64{s.loss, s.right}
}
