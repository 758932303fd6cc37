package tasks

import "github.com/sweep/sweep/internal/maths/vec"

// chunksPerFlush stays within the number of terms that vec.LogitSlope can defer.
const chunksPerFlush = 120

// runningMeans averages the loss and the accuracy over many chunks. The network sums them in float32,
// and runningMeans moves those sums into float64 before they lose digits.
type runningMeans struct {
	network   *network
	chunkSize int // the rows of the largest chunk, and so the rows of the network's sums that are in use
	chunks    int
	rows      int
	loss      []float64 // by lane
	accuracy  []float64 // by lane; nil if it is not wanted
}

// startMeans starts means that finish leaves in loss and accuracy.
func (n *network) startMeans(chunkSize int, loss, accuracy []float64) runningMeans {
	clear(loss)
	clear(accuracy)
	return runningMeans{network: n, chunkSize: chunkSize, loss: loss, accuracy: accuracy}
}

// addChunk counts a chunk that the loss function has added to the network's sums.
func (m *runningMeans) addChunk(rows int) {
	m.rows += rows
	m.chunks++
	if m.chunks%chunksPerFlush == 0 {
		m.flush()
	}
}

func (m *runningMeans) finish() {
	m.flush()
	for lane := range m.loss {
		m.loss[lane] /= float64(m.rows)
	}
	for lane := range m.accuracy {
		m.accuracy[lane] /= float64(m.rows)
	}
}

// flush empties the network's sums into the totals.
func (m *runningMeans) flush() {
	n := m.network
	size := m.chunkSize * n.lanes
	plan := n.plan(m.chunkSize)

	n.loss.flush(size)
	n.addLaneSums(m.loss, plan.sumLosses)
	clear(n.losses[:size])
	if m.accuracy != nil {
		n.addLaneSums(m.accuracy, plan.sumHits)
		clear(n.hits[:size])
	}
}

// sumOfRows plans the product that adds up the first rows of some running sums, into n.laneSums.
func (n *network) sumOfRows(sums []float32, rows int) *vec.Product {
	column := vec.Matrix{Data: sums, Rows: rows, Cols: 1, RowStep: n.lanes, ColStep: 1, Lanes: n.lanes}
	return vec.NewProduct(n.laneSums, vec.Ones(rows), column)
}

// addLaneSums runs a product from sumOfRows, and adds its result to totals.
func (n *network) addLaneSums(totals []float64, sum *vec.Product) {
	sum.Run()
	for lane := range totals {
		totals[lane] += float64(n.laneSums.Data[lane])
	}
}
