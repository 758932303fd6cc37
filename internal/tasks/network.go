package tasks

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// chunkRows is the most rows that pass through a network at once. Larger batches add up their gradients.
const chunkRows = 64

// A loss adds the losses of the first `size` outputs (rows times lanes) to network.losses.
type loss struct {
	train  func(size int, scale float32) // replaces the outputs with scale times the loss's derivative
	score  func(size int)                // counts right answers in network.hits, where there are classes
	settle func(size int)                // if set, adds what the other two have held back
}

// A network is an affine model with any number of hidden ReLU layers before it.
// With one lane, registers run across a layer's units, and otherwise across runs; the numbers are the same.
type network struct {
	task   *Task
	split  *Split
	config param.Values
	shape  Shape
	lanes  int

	layout            Layout
	weights, gradient []float32

	batch          vec.Matrix   // a 1 for the bias, then the inputs; shared by all lanes
	hidden, slopes []vec.Matrix // each hidden layer's activations, and the loss's derivatives for them
	outputs        vec.Matrix   // one output's rows lie together, so a loss is flat passes over them
	targets        []float32    // by row
	labels         []float32    // the targets again in each lane
	losses, hits   []float32    // running sums, by row of the chunk and lane
	total          vec.Matrix   // of their rows
	means          [3][]float64 // by lane: the training loss, and the two results of score

	loss   loss
	passes [chunkRows + 1]*pass // by number of rows
	order  []int32
}

func newNetwork(task *Task, split *Split, config param.Values, lanes int) *network {
	n := &network{task: task, split: split, config: config, shape: ShapeOf(config), lanes: lanes}
	sizes := task.sizes(len(split.Inputs), split.Data, n.shape)
	for i, units := range sizes[1:] {
		n.layout = append(n.layout, layerShape(sizes[i], units, lanes))
	}
	// A transposition reads up to eight rows past a layer.
	size, slack := n.layout.size(), 8*n.layout[len(n.layout)-1].RowStep
	n.weights, n.gradient = vec.New(size + slack)[:size], vec.New(size)

	n.batch = vec.NewMatrix(chunkRows, 1+sizes[0], 1)
	for range n.shape.Layers {
		hidden := vec.NewMatrix(chunkRows, n.firstUnit()+n.shape.Hidden, lanes)
		for row := range chunkRows {
			vec.Fill(hidden.At(row, n.firstUnit()-1), 1)
		}
		n.hidden, n.slopes = append(n.hidden, hidden), append(n.slopes, vec.NewMatrix(hidden.Rows, hidden.Cols, lanes))
	}
	// The spare row keeps the outputs from lying a power of two apart, where they would collide in the cache.
	n.outputs = vec.NewMatrix(sizes[len(sizes)-1], chunkRows+1, lanes).T()
	size = chunkRows*lanes + vec.Width()
	n.labels, n.losses, n.hits, n.total = vec.New(size), vec.New(size), vec.New(size), vec.NewMatrix(1, 1, lanes)
	if n.targets = n.labels; lanes > 1 {
		n.targets = vec.New(chunkRows)
	}
	for i := range n.means {
		n.means[i] = make([]float64, lanes)
	}
	n.loss = task.loss(n)
	if n.shape.Layers > 0 {
		drawWeights(n.layout.on(n.weights), split.Seed)
	}
	return n
}

func (n *network) Weights() []float32 { return n.weights }
func (n *network) Layout() Layout     { return n.layout }

// firstUnit is the column at which a hidden layer's units start, on a register's edge. The bias's 1 stands before it.
func (n *network) firstUnit() int { return vec.Lanes(n.lanes) / n.lanes }

// A pass holds the matrix products for one number of rows, by layer.
type pass struct {
	sumLosses, sumHits           *vec.Product
	forward, gradients, backward []*vec.Product
}

func (n *network) pass(rows int) *pass {
	if n.passes[rows] != nil {
		return n.passes[rows]
	}
	p := &pass{sumLosses: n.sumOfRows(n.losses, rows), sumHits: n.sumOfRows(n.hits, rows)}
	units := func(m vec.Matrix) vec.Matrix { return m.RowRange(0, rows).ColRange(n.firstUnit(), n.shape.Hidden) }
	in, gradients := n.batch.RowRange(0, rows), n.layout.on(n.gradient)
	for i, weights := range n.layout.on(n.weights[:cap(n.weights)]) {
		out, slope := n.outputs.RowRange(0, rows), n.outputs.RowRange(0, rows)
		if i < len(n.hidden) {
			out, slope = units(n.hidden[i]), units(n.slopes[i])
		}
		p.forward = append(p.forward, vec.NewProduct(out, in, weights))
		p.gradients = append(p.gradients, vec.NewProduct(gradients[i], in.T(), slope))
		if i > 0 {
			p.backward = append(p.backward, vec.NewProduct(units(n.slopes[i-1]), slope, weights.RowRange(1, n.shape.Hidden).T()))
		}
		if i < len(n.hidden) {
			in = n.hidden[i].RowRange(0, rows).ColRange(n.firstUnit()-1, 1+n.shape.Hidden)
		}
	}
	n.passes[rows] = p
	return p
}

// forward computes the outputs for a chunk of rows.
func (n *network) forward(rows []int32) {
	p := n.pass(len(rows))
	n.split.gather(n.batch, n.targets, rows)
	if n.lanes > 1 {
		vec.Spread(n.labels, n.targets[:len(rows)], n.lanes)
	}
	for i, product := range p.forward {
		product.Run()
		if i < len(n.hidden) {
			vec.Rectify(n.hidden[i].Data[:len(rows)*n.hidden[i].RowStep])
		}
	}
}

// backward sets the gradient from the last forward pass, or adds to it.
func (n *network) backward(rows int, add bool) {
	p := n.pass(rows)
	for i := len(p.gradients) - 1; i >= 0; i-- {
		if add {
			p.gradients[i].Add()
		} else {
			p.gradients[i].Run()
		}
		if i > 0 {
			p.backward[i-1].Run()
			vec.KeepActive(n.slopes[i-1].Data[:rows*n.slopes[i-1].RowStep], n.hidden[i-1].Data)
		}
	}
}
