package train

import (
	"cmp"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks"
)

// This file estimates how long runs take, to choose how many train in one pack. Costs count operations on vector
// registers for one row of data. They affect only the speed.

const (
	rowCost               = 8   // of taking up a row, whatever its width
	inputsPerGatherCost   = 8   // copying this many prepared inputs costs 1
	prepareCostPerInput   = 2   // if the split does not keep its rows ready
	batchCostPerLayer     = 100 // of the calls that each batch makes, shared by its rows
	lossCostPerOutput     = 12  // for a register of runs
	soloLossCostPerOutput = 2   // for a run alone, whose registers hold several rows
	updateCostInRows      = 12  // an optimizer's step takes as long as this many rows

	fullBatchChunkRows = 64      // a full batch makes its calls once for this many rows
	fullBatchRows      = 1 << 20 // stands for a batch so large that its one step does not count

	maxCachedWeights = 32 << 10 // with more, lanes are so far out of the cache that they take a third longer
)

// An estimate says how a group of runs would train fastest on one worker.
type estimate struct {
	packs int
	cost  int // of all the runs, over all their epochs
}

func (e estimate) costPerPack() int { return e.cost / e.packs }

// estimateGroup chooses between training the runs in lanes and training them one at a time.
func estimateGroup(task *loadedTask, key groupKey, runs int) estimate {
	costs := newRowCosts(task, key.shape)
	if key.optimizer == "muon" {
		costs.addMuon(key.shape)
	}
	packs := runs
	cost := runs * costs.alone()
	if costs.inLanes(runs) < cost {
		packs = divideRoundingUp(runs, costs.packWidth())
		cost = costs.inLanes(runs)
	}
	batchRows := cmp.Or(key.shape.Batch, fullBatchRows)
	updateFactor := 1 + updateCostInRows/float64(batchRows)
	epochs := float64(key.epochs) + float64(key.shape.Updates)/float64(task.StepsPerEpoch(task.data, key.shape))
	return estimate{packs: packs, cost: int(float64(cost) * epochs * updateFactor)}
}

// rowCosts are what one row costs a model of some shape.
type rowCosts struct {
	sizes       []int // the inputs, then each layer's units
	terms       []int // by layer: what one unit costs, in multiplications
	weights     int
	overhead    int // paid once by a pack, however many runs it has
	soloUpdate  int // what a run alone pays for an optimizer that multiplies matrices
	perRegister int // paid by a pack for each register of runs
}

func newRowCosts(task *loadedTask, shape tasks.Shape) rowCosts {
	c := rowCosts{sizes: task.Sizes(task.data, shape), weights: task.weightCount(shape)}
	for _, inputs := range c.sizes[:len(c.sizes)-1] {
		c.terms = append(c.terms, 1+inputs)
	}
	inputs := c.sizes[0]
	if task.data != nil && task.data.Entries() > 0 {
		// The optimizer still visits every weight, which is now much of a row's cost.
		updateShare := updateCostInRows * (1 + inputs) / (cmp.Or(shape.Batch, fullBatchRows) + updateCostInRows)
		c.terms[0] = tasks.EntryCost*task.data.Entries() + updateShare
		inputs = task.data.RowFloats(inputs)
	}
	rowsPerCall := cmp.Or(shape.Batch, fullBatchChunkRows)
	c.overhead = rowCost + inputs/inputsPerGatherCost + batchCostPerLayer*len(c.sizes)/rowsPerCall
	c.perRegister = lossCostPerOutput * c.outputs()
	for layer, units := range c.sizes[1:] {
		c.perRegister += c.terms[layer] * units
	}
	if task.data != nil && !task.data.Prepared() {
		c.overhead += prepareCostPerInput * inputs
	}
	return c
}

// addMuon adds each row's share of the products that orthogonalize the layers. They dwarf the rest of a step.
func (c *rowCosts) addMuon(shape tasks.Shape) {
	const (
		steps             = 5
		productsPerWeight = 2       // that a row takes through a layer, for a cost of 1
		maxCachedLayer    = 32 * 32 // in lanes, the matrices of a larger one outgrow the cache
	)
	rows := productsPerWeight * cmp.Or(shape.Batch, fullBatchRows)
	for layer, units := range c.sizes[1:] {
		short := min(c.sizes[layer], units)
		long := max(c.sizes[layer], units)
		perColumn := steps * short * (2*long + short)
		c.soloUpdate += perColumn * registersFor(short) / rows
		inLanes := perColumn * short / rows
		if short*long > maxCachedLayer {
			inLanes += inLanes / 2
		}
		c.perRegister += inLanes
	}
}

func (c rowCosts) outputs() int { return c.sizes[len(c.sizes)-1] }

func (c rowCosts) hasHiddenLayers() bool { return len(c.sizes) > 2 }

// alone returns the cost of a pack of one run, whose registers run across each layer's units.
func (c rowCosts) alone() int {
	cost := c.overhead + c.soloUpdate + soloLossCostPerOutput*c.outputs()
	for layer, units := range c.sizes[1:] {
		cost += c.terms[layer] * registersFor(units)
	}
	return cost
}

// inLanes returns the cost of one pack that holds all the runs.
func (c rowCosts) inLanes(runs int) int {
	cost := c.overhead + c.perRegister*registersFor(runs)
	if c.weights > maxCachedWeights {
		cost += cost / 3
	}
	return cost
}

const (
	maxLanes      = 256
	maxPackFloats = 4 << 20 // bounds each of a wide pack's arrays

	// A pack is wide enough once its work is this many times its overhead.
	affineWorkRatio = 40
	hiddenWorkRatio = 16 // lower, since hidden layers lose more by outgrowing the cache
)

// packWidth returns the fewest lanes at which a pack's overhead no longer matters. A narrow pack fits the cache,
// and its results reach the database sooner.
func (c rowCosts) packWidth() int {
	enoughWork := affineWorkRatio * c.overhead
	if c.hasHiddenLayers() {
		enoughWork = hiddenWorkRatio * c.overhead
	}

	lanes := vec.Width()
	for lanes < maxLanes && c.perRegister*registersFor(lanes) < enoughWork {
		if 2*lanes*max(c.weights, c.perRegister) > maxPackFloats {
			break
		}
		lanes *= 2
	}
	return lanes
}
