// Package tasks holds the built-in problems: models on data, and two-dimensional surfaces.
//
// A Model trains several runs at once, one to a vector lane. They share their data, shape, batch size and seed.
package tasks

import (
	"context"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A Task is a model with its loss, or a surface.
type Task struct {
	Name, Help string
	Params     []param.Def
	// Data names the built-in data set that is used by default. A surface has none.
	Data string
	// Surface is nil for a task on data.
	Surface *Surface

	target   targetKind
	newLoss  func(lossBuffers) lossFunction
	optional []param.Def // beside those of every task with its target
}

// A targetKind says what a task predicts.
type targetKind int

const (
	numericTarget targetKind = iota
	binaryTarget
	multiclassTarget
)

// All lists the built-in tasks.
var All = []*Task{linear, logistic, softmax, mlp, mlpRegression, quadratic, beale, saddle, rosenbrock, ripples}

// Find returns the task of that name, or nil.
func Find(name string) *Task {
	for _, task := range All {
		if task.Name == name {
			return task
		}
	}
	return nil
}

// MaxEpochs limits the length of a run's record.
const MaxEpochs = 1_000_000

var epochsParam = param.Def{
	Name:    "epochs",
	Help:    "passes over the training rows, or updates on a surface",
	Default: 20.0,
	Numbers: param.Integers(1, MaxEpochs),
}

// NoUpdates is the value of Updates where it is not set. No config runs with it.
const NoUpdates = 0.0

// Updates takes the place of epochs in a sweep that names it.
var Updates = param.Def{
	Name:    "updates",
	Help:    "updates in all, in place of epochs",
	Default: NoUpdates,
	Numbers: param.Integers(1, 1e9),
}

// batchParams are the parameters of every task on data.
var batchParams = []param.Def{
	epochsParam,
	{
		Name:    "batch_size",
		Help:    "rows in each update",
		Default: 32.0,
		Numbers: param.Integers(1, 1e9),
		Choices: []param.Choice{{Name: "full", Help: "all training rows"}},
	},
	{Name: "shuffle", Help: "draw a new order of rows each epoch", Default: true},
}

// A Layout says where each run's weights lie.
type Layout = vec.Layout

// A Model is a task made ready for some runs. Methods that return numbers give one slice for each metric,
// with one number for each lane, valid until the next call.
type Model interface {
	// Weights returns every weight of every run, in the order that Layout describes.
	Weights() []float32
	Layout() Layout
	StepsPerEpoch() int
	// Train makes one epoch's updates by calling step, and returns the task's Metrics. Epochs count from 1.
	Train(ctx context.Context, epoch int, step func(weights, gradient []float32)) ([][]float64, error)
	// TakeLoss may be called by step. It returns the first lane's loss on that step's batch, before the update.
	// The loss that Train returns then leaves the batch out.
	TakeLoss() float64
	// Test returns the task's TestMetrics.
	Test(ctx context.Context) ([][]float64, error)
	// Diverged reports whether a run's last loss, though finite, is both over divergenceFactor times its starting
	// loss and high for the task. The ratio alone says nothing of a run that starts at a loss of about 0.
	Diverged(lane int, lastLoss float64) bool
	// Release leaves the model's memory to later ones. It is the last call, and the weights end with it.
	Release()
}

const divergenceFactor = 100

// New returns a model for configs that agree in Shape. A surface needs no split.
func (t *Task) New(split *Split, seed int64, configs []param.Values) Model {
	if t.Surface != nil {
		return newSurfaceModel(t.Surface, seed, configs)
	}
	lanes := 1
	if len(configs) > 1 {
		lanes = vec.Lanes(len(configs))
	}
	n := newNetwork(t, split, ShapeOf(configs[0]), lanes)
	n.dropout = n.newDropout(configs)
	if split.ranking.recorded {
		n.recordRanking(len(configs))
	}
	return n
}

// A Shape holds the parameters that runs must share to train in one Model.
type Shape struct {
	Batch      int // 0 for a full batch
	Updates    int // 0 if every epoch is whole
	Hidden     int
	Layers     int
	Activation string // "" for the default
	Shuffle    bool
	Balanced   bool // its classes
}

// ShapeOf returns a config's shape.
func ShapeOf(config param.Values) Shape {
	return Shape{
		Batch:      config.Int("batch_size"),
		Updates:    config.Int(Updates.Name),
		Hidden:     config.Int("hidden"),
		Layers:     config.Int("layers"),
		Activation: config.String(activationParam.Name),
		Shuffle:    config.Bool("shuffle"),
		Balanced:   config.String(ClassWeight.Name) == "balanced",
	}
}

// Epochs returns how many epochs a config trains for, the last of which may be cut short by its updates.
func Epochs(config param.Values, stepsPerEpoch int) int {
	if updates := config.Int(Updates.Name); updates > 0 {
		return (updates + stepsPerEpoch - 1) / stepsPerEpoch
	}
	return config.Int(epochsParam.Name)
}

// StepsPerEpoch returns the updates in an epoch. Splits by group may have somewhat more or fewer.
func (t *Task) StepsPerEpoch(data *Data, shape Shape) int {
	if t.Surface != nil {
		return 1
	}
	return shape.stepsPerEpoch(data.trainingCount())
}

func (d *Data) trainingCount() int { return len(d.Table.Targets) - len(d.test) - d.validationCount }

// UpdatesUntil returns how many of its updates a config has made by the end of an epoch over so many rows.
func UpdatesUntil(config param.Values, epoch, rows int) int {
	return min(epoch*ShapeOf(config).stepsPerEpoch(rows), config.Int(Updates.Name))
}

func (s Shape) batchSize(rows int) int {
	if s.Batch == 0 {
		return rows
	}
	return min(s.Batch, rows)
}

func (s Shape) stepsPerEpoch(rows int) int { return (rows + s.batchSize(rows) - 1) / s.batchSize(rows) }

// Sizes returns the most inputs that a split of the data can have, and then the number of each layer's units.
func (t *Task) Sizes(data *Data, shape Shape) []int {
	if t.Surface != nil {
		return []int{1, 1} // x and y lie where one unit's bias and weight would
	}
	return append([]int{data.maxInputs}, t.layerUnits(data, shape)...)
}

// layerUnits returns the number of units in each hidden layer, and then in the output layer.
func (t *Task) layerUnits(data *Data, shape Shape) []int {
	var units []int
	for range shape.Layers {
		units = append(units, shape.Hidden)
	}
	if t.target == multiclassTarget {
		return append(units, len(data.Classes))
	}
	return append(units, 1)
}

// Metrics names what each epoch records.
func (t *Task) Metrics(data *Data) []string {
	if t.Surface != nil {
		return []string{"loss", "x", "y"}
	}
	if data.validationCount == 0 {
		return []string{"loss"}
	}
	return append([]string{"loss"}, t.heldOutMetrics(data, "val_")...)
}

// TestMetrics names what is recorded once, after the last epoch.
func (t *Task) TestMetrics(data *Data) []string {
	if t.Surface != nil || len(data.test) == 0 {
		return nil
	}
	return t.heldOutMetrics(data, "test_")
}

func (t *Task) heldOutMetrics(data *Data, prefix string) []string {
	names := []string{prefix + "loss", prefix + t.scoreName()}
	if data.ranking.recorded {
		for _, name := range RankingMetrics {
			names = append(names, prefix+name)
		}
	}
	return names
}

// scoreName names the metric that is recorded beside the loss on held-out rows.
func (t *Task) scoreName() string {
	if t.target == numericTarget {
		return "rmse"
	}
	return "accuracy"
}
