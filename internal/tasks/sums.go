package tasks

import "github.com/sweep/sweep/internal/maths/vec"

// chunksInSums stays within the terms that vec.LogitSlope can hold back.
const chunksInSums = 120

// sums moves a network's running sums into float64 before float32 loses their digits.
type sums struct {
	net          *network
	height       int // rows of the running sums in use
	chunks, rows int
	loss, right  []float64 // by lane; right is nil in training
}

func (n *network) startSums(height int, loss, right []float64) sums {
	clear(loss)
	clear(right)
	return sums{net: n, height: height, loss: loss, right: right}
}

// sumOfRows plans the product that adds the first rows of running sums into n.total.
func (n *network) sumOfRows(running []float32, rows int) *vec.Product {
	ones := vec.Matrix{Data: []float32{1}, Rows: 1, Cols: rows, Lanes: 1}
	return vec.NewProduct(n.total, ones, vec.Matrix{Data: running, Rows: rows, Cols: 1, RowStep: n.lanes, ColStep: 1, Lanes: n.lanes})
}

func (s *sums) count(rows int) {
	s.rows += rows
	if s.chunks++; s.chunks%chunksInSums == 0 {
		s.flush()
	}
}

func (s *sums) flush() {
	n, size := s.net, s.height*s.net.lanes
	if n.loss.settle != nil {
		n.loss.settle(size)
	}
	drain := func(totals []float64, sum *vec.Product, running []float32) {
		sum.Run()
		for lane := range totals {
			totals[lane] += float64(n.total.Data[lane])
		}
		clear(running[:size])
	}
	if drain(s.loss, n.pass(s.height).sumLosses, n.losses); s.right != nil {
		drain(s.right, n.pass(s.height).sumHits, n.hits)
	}
}

// finish leaves the means in loss and right.
func (s *sums) finish() {
	s.flush()
	for _, totals := range [][]float64{s.loss, s.right} {
		for lane := range totals {
			totals[lane] /= float64(s.rows)
		}
	}
}
