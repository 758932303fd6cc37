// Package tasks holds the built-in problems: models on data, and two-dimensional surfaces.
//
// A Model trains several runs at once, one to a vector lane. They share their data, shape, batch size and seed.
package tasks

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A Task is a model with its loss, or a surface.
type Task struct {
	Name, Help string
	Params     []param.Def
	// Data names the built-in data set that is used by default. A surface has none.
	Data    string
	Surface *Surface

	target targetKind
	loss   func(*network) loss
}

type targetKind int

const (
	number targetKind = iota
	twoClasses
	classes
)

// All lists the built-in tasks.
var All = []*Task{linear, logistic, softmax, mlp, mlpRegression, quadratic, beale, saddle, rosenbrock}

// Find returns the task of that name, or nil.
func Find(name string) *Task {
	if i := slices.IndexFunc(All, func(t *Task) bool { return t.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

var epochsParam = param.Def{Name: "epochs", Help: "passes over the training rows, or updates on a surface", Default: 20.0, Numbers: param.Integers(1, 1e6)}

var batchParams = []param.Def{
	epochsParam,
	{
		Name: "batch_size", Help: "rows in each update", Default: 32.0, Numbers: param.Integers(1, 1e9),
		Choices: []param.Choice{{Name: "full", Help: "all training rows"}},
	},
	{Name: "shuffle", Help: "draw a new order of rows each epoch", Default: true},
}

// A Model is a task made ready for some runs. Methods that return numbers give one slice for each metric,
// with one number for each lane, valid until the next call.
type Model interface {
	// Weights returns every weight of every run, in the order that Layout describes.
	Weights() []float32
	Layout() Layout
	StepsPerEpoch() int
	// Train makes one epoch's updates by calling step, and returns the task's Metrics. Epochs count from 1.
	Train(ctx context.Context, epoch int, step func(w, g []float32)) ([][]float64, error)
	// Test returns the task's TestMetrics.
	Test(ctx context.Context) ([][]float64, error)
	// BlewUp reports whether a run's last loss is over 100 times that of its starting weights.
	BlewUp(lane int, loss float64) bool
}

const blowUpFactor = 100

// New returns a model for configs that agree in Shape. A surface needs no split.
func (t *Task) New(split *Split, configs []param.Values) Model {
	if t.Surface != nil {
		return newWalk(t.Surface, configs)
	}
	lanes := 1
	if len(configs) > 1 {
		lanes = vec.Lanes(len(configs))
	}
	return newNetwork(t, split, configs[0], lanes)
}

// A Shape holds the parameters that runs must share to train in one Model.
type Shape struct {
	Batch, Hidden, Layers int
	Shuffle               bool
}

// ShapeOf returns a config's shape. A full batch has size 0.
func ShapeOf(config param.Values) Shape {
	return Shape{config.Int("batch_size"), config.Int("hidden"), config.Int("layers"), config.Bool("shuffle")}
}

// Sizes returns the number of inputs and then of each layer's units.
func (t *Task) Sizes(data *Data, shape Shape) []int {
	if t.Surface != nil {
		return []int{1, 1}
	}
	return t.sizes(data.inputs, data, shape)
}

func (t *Task) sizes(inputs int, data *Data, shape Shape) []int {
	outputs := 1
	if t.target == classes {
		outputs = len(data.Classes)
	}
	return append(append([]int{inputs}, slices.Repeat([]int{shape.Hidden}, shape.Layers)...), outputs)
}

// Metrics names what each epoch records.
func (t *Task) Metrics(data *Data) []string {
	switch {
	case t.Surface != nil:
		return []string{"loss", "x", "y"}
	case !data.validates():
		return []string{"loss"}
	}
	return []string{"loss", "val_loss", "val_" + t.score()}
}

// TestMetrics names what is recorded once, after the last epoch.
func (t *Task) TestMetrics(data *Data) []string {
	if t.Surface != nil || len(data.test) == 0 {
		return nil
	}
	return []string{"test_loss", "test_" + t.score()}
}

func (t *Task) score() string {
	if t.target == number {
		return "rmse"
	}
	return "accuracy"
}
