package tasks

import (
	"sync"

	"github.com/sweep/sweep/internal/maths/vec"
)

// chunkRows is the most rows that pass through a network at once. Larger batches add up their gradients.
const chunkRows = 64

// Dropout acts only in training.
const (
	inTraining   = true
	inEvaluation = false
)

// A network is an affine model with any number of hidden layers before it.
// With one lane, registers run across a layer's units, and otherwise across runs; the numbers are the same.
type network struct {
	task  *Task
	split *Split
	shape Shape
	lanes int

	activation *Activation
	dropout    *dropout // nil if no run drops units

	layout   Layout
	weights  []float32
	gradient []float32

	// These hold one chunk of rows.
	feeder      *feeder      // its inputs are shared by all lanes
	activations []vec.Matrix // by hidden layer
	deltas      []vec.Matrix // the loss's derivatives with respect to the activations
	slopes      [][]float32  // of the activation, laid out alike; nil for ReLU
	lossBuffers

	loss          lossFunction
	trainingMeans runningMeans // of the current epoch
	laneSums      vec.Matrix   // where a running sum's rows are added up

	// These are the results of an epoch, by lane.
	trainingLoss     []float64
	heldOutLoss      []float64
	heldOutScore     []float64
	heldOutAUC       []float64
	heldOutPrecision []float64
	metrics          [][]float64 // those above that are recorded, in that order

	classWeights []float32     // nil unless the classes are balanced
	rankCounters []rankCounter // by run; nil unless the RankingMetrics are recorded
	positiveRows []int32

	plans    [chunkRows + 1]*chunkPlan // by number of rows, made on first use
	rowOrder []int32                   // of the current epoch

	startingLoss func() float64 // computed on first use
}

func newNetwork(task *Task, split *Split, shape Shape, lanes int) *network {
	n := &network{
		task:         task,
		split:        split,
		shape:        shape,
		lanes:        lanes,
		feeder:       newFeeder(split),
		activation:   ActivationOf(shape),
		layout:       vec.NewLayout(len(split.Inputs), task.layerUnits(split.Data, shape), lanes),
		trainingLoss: make([]float64, lanes),
		heldOutLoss:  make([]float64, lanes),
		heldOutScore: make([]float64, lanes),
	}
	n.metrics = [][]float64{n.trainingLoss, n.heldOutLoss, n.heldOutScore}
	n.startingLoss = sync.OnceValue(n.measureStartingLoss)
	n.allocateWeights()
	n.allocateActivations()
	n.allocateLossBuffers()
	n.loss = task.newLoss(n.lossBuffers)
	if shape.Balanced {
		n.classWeights = split.balancedWeights()
	}
	if shape.Layers > 0 {
		drawWeights(n.layout.Views(n.weights), split.Seed)
	}
	return n
}

func (n *network) Weights() []float32 { return n.weights }
func (n *network) Layout() Layout     { return n.layout }

func (n *network) Release() {
	vec.Release(n.weights, n.gradient, n.feeder.inputs.Data, n.outputs.Data, n.labels, n.losses, n.hits)
	vec.Release(n.slopes...)
	for layer := range n.activations {
		vec.Release(n.activations[layer].Data, n.deltas[layer].Data)
	}
	n.loss.release()
	*n = network{} // a later use fails, and so cannot spoil another model's numbers
}

func (n *network) outputLayer() vec.Matrix { return n.layout[len(n.layout)-1] }

func (n *network) allocateWeights() {
	const overreadRows = 8 // a product that transposes a layer reads up to this far past its end
	size := n.layout.Size()
	n.weights = vec.New(size + overreadRows*n.outputLayer().RowStep)[:size]
	n.gradient = vec.New(size)
}

func (n *network) allocateActivations() {
	columns := n.firstUnit() + n.shape.Hidden
	for range n.shape.Layers {
		activations := vec.NewMatrix(chunkRows, columns, n.lanes)
		n.setBiasInputs(&activations, chunkRows)
		n.activations = append(n.activations, activations)
		n.deltas = append(n.deltas, vec.NewMatrix(chunkRows, columns, n.lanes))
		if n.activation.apply != nil {
			n.slopes = append(n.slopes, vec.New(len(activations.Data)))
		}
	}
}

// firstUnit is the column at which a hidden layer's units start, on a register's edge. The bias's 1 stands before it.
func (n *network) firstUnit() int { return vec.Lanes(n.lanes) / n.lanes }

func (n *network) allocateLossBuffers() {
	// The spare row keeps the outputs from lying a power of two apart, where they would collide in the cache.
	n.outputs = vec.NewMatrix(n.outputLayer().Cols, chunkRows+1, n.lanes).T()
	size := chunkRows*n.lanes + vec.Width()
	n.labels = vec.New(size)
	n.losses = vec.New(size)
	n.hits = vec.New(size)
	n.laneSums = vec.NewMatrix(1, 1, n.lanes)
}

// A product is a matrix product, dense or sparse.
type product interface {
	Run()
	Add()
}

// A chunkPlan holds the matrix products for a chunk with a certain number of rows.
type chunkPlan struct {
	forward   []product      // by layer: its outputs, from its inputs
	gradients []product      // by layer: its weights' gradient, from its deltas
	backward  []*vec.Product // by hidden layer: its deltas, from those of the next layer
	sumLosses *vec.Product
	sumHits   *vec.Product
}

func (n *network) plan(rows int) *chunkPlan {
	if n.plans[rows] == nil {
		n.plans[rows] = n.newPlan(rows)
	}
	return n.plans[rows]
}

func (n *network) newPlan(rows int) *chunkPlan {
	plan := &chunkPlan{sumLosses: n.sumOfRows(n.losses, rows), sumHits: n.sumOfRows(n.hits, rows)}
	gradients := n.layout.Views(n.gradient)
	paddedWeights := n.weights[:cap(n.weights)]
	for layer, weights := range n.layout.Views(paddedWeights) {
		inputs := n.layerInputs(layer, rows)
		outputs, deltas := n.layerOutputs(layer, rows)
		if layer == 0 && n.split.isSparse {
			plan.forward = append(plan.forward, vec.NewSparseProduct(outputs, inputs, weights))
			plan.gradients = append(plan.gradients, vec.NewTransposedSparseProduct(gradients[layer], inputs, deltas))
			continue
		}
		plan.forward = append(plan.forward, vec.NewProduct(outputs, inputs, weights))
		plan.gradients = append(plan.gradients, vec.NewProduct(gradients[layer], inputs.T(), deltas))
		if layer > 0 {
			_, earlierDeltas := n.layerOutputs(layer-1, rows)
			withoutBiases := weights.RowRange(1, n.shape.Hidden)
			plan.backward = append(plan.backward, vec.NewProduct(earlierDeltas, deltas, withoutBiases.T()))
		}
	}
	return plan
}

// layerInputs returns what a layer reads, starting with the 1 for its bias.
func (n *network) layerInputs(layer, rows int) vec.Matrix {
	if layer == 0 {
		return n.feeder.inputs.RowRange(0, rows)
	}
	return n.activations[layer-1].RowRange(0, rows).ColRange(n.firstUnit()-1, 1+n.shape.Hidden)
}

// layerOutputs returns what a layer writes, and the loss's derivatives with respect to that.
func (n *network) layerOutputs(layer, rows int) (outputs, deltas vec.Matrix) {
	if layer == n.shape.Layers {
		outputs = n.outputs.RowRange(0, rows)
		return outputs, outputs // the loss function replaces the outputs with their derivatives
	}
	outputs = n.activations[layer].RowRange(0, rows).ColRange(n.firstUnit(), n.shape.Hidden)
	deltas = n.deltas[layer].RowRange(0, rows).ColRange(n.firstUnit(), n.shape.Hidden)
	return outputs, deltas
}

// forward computes the outputs for the feeder's next rows.
func (n *network) forward(rows int, isTraining bool) {
	labels := n.feeder.next(rows)
	if n.lanes > 1 {
		vec.Spread(n.labels, labels, n.lanes)
	} else {
		copy(n.labels, labels)
	}
	for layer, product := range n.plan(rows).forward {
		product.Run()
		if layer < len(n.activations) {
			n.activate(layer, rows, isTraining)
		}
	}
}

// backward sets the gradient from the last forward pass, or adds to it.
func (n *network) backward(rows int, accumulate bool) {
	plan := n.plan(rows)
	for layer := len(plan.gradients) - 1; layer >= 0; layer-- {
		if accumulate {
			plan.gradients[layer].Add()
		} else {
			plan.gradients[layer].Run()
		}
		if layer > 0 {
			plan.backward[layer-1].Run()
			n.passBack(layer-1, rows)
		}
	}
}
