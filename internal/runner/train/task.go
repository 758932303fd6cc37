package train

import (
	"fmt"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// A loadedTask is a task with its data.
type loadedTask struct {
	*tasks.Task
	data         *tasks.Data  // nil for a surface
	epochMetrics []string     // recorded after every epoch
	testMetrics  []string     // recorded after the last
	rules        []optim.Rule // beside the built-in ones
}

func newLoadedTask(task *tasks.Task, data *tasks.Data) *loadedTask {
	return &loadedTask{Task: task, data: data, epochMetrics: task.Metrics(data), testMetrics: task.TestMetrics(data)}
}

// weightCount returns the number of weights and biases in one run's model.
func (t *loadedTask) weightCount(shape tasks.Shape) int {
	sizes := t.Sizes(t.data, shape)
	count := 0
	for layer, units := range sizes[1:] {
		inputs := sizes[layer]
		count += (1 + inputs) * units
	}
	return count
}

// maxModelBytes limits one run's weights, optimizer state and activations.
const maxModelBytes = 1 << 30

const (
	checkpointBytesPerWeight = 16  // float32s for the weight and for up to three arrays of optimizer state
	trainingBytesPerWeight   = 20  // the same, and its gradient
	bytesPerHiddenUnit       = 512 // its activation and its delta, for each of the rows that pass through together
	floatBytes               = 4
)

// moreArrays counts what some rules need beyond three arrays of state, while they are paused and while they train.
var moreArrays = map[string]struct{ paused, training int }{
	"prodigy": {paused: 1, training: 3},
	"muon":    {training: 4},
}

// checkpointBytes returns the most memory that a paused run takes.
func (t *loadedTask) checkpointBytes(config param.Values) int {
	perWeight := checkpointBytesPerWeight + floatBytes*moreArrays[config.String("optimizer")].paused
	return perWeight * t.weightCount(tasks.ShapeOf(config))
}

func (t *loadedTask) checkModelSize(config param.Values) error {
	shape := tasks.ShapeOf(config)
	perWeight := trainingBytesPerWeight + floatBytes*moreArrays[config.String("optimizer")].training
	if config[optim.Clip.Name] != nil {
		perWeight += floatBytes // its square
	}
	perUnit := bytesPerHiddenUnit
	if shape.Activation != "" || config[tasks.Dropout.Name] != nil {
		perUnit *= 2 // its slope and its draw
	}
	bytes := perWeight*t.weightCount(shape) + perUnit*shape.Hidden*shape.Layers
	if bytes <= maxModelBytes {
		return nil
	}
	const mebibyte = 1 << 20
	return fmt.Errorf(
		"a model with hidden = %d and layers = %d on this data needs %s MiB, more than the limit of %s MiB",
		shape.Hidden, shape.Layers, words.Number(bytes/mebibyte), words.Number(maxModelBytes/mebibyte))
}
