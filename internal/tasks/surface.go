package tasks

import (
	"context"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A Surface is a function of two weights, with its exact gradient.
type Surface struct {
	At     func(x, y float64) (f, dx, dy float64)
	Minima [][2]float64
}

func surfaceTask(name, formula string, x0, y0 float64, surface Surface) *Task {
	return &Task{Name: name, Help: "the surface " + formula, Surface: &surface, Params: []param.Def{
		epochsParam,
		{Name: "x0", Help: "starting x", Default: x0, Numbers: param.Any},
		{Name: "y0", Help: "starting y", Default: y0, Numbers: param.Any},
	}}
}

// A walk is the Model of a surface: one layer whose two rows are x and y.
type walk struct {
	surface           *Surface
	configs           []param.Values
	layout            Layout
	weights, gradient []float32
	metrics           [][]float64
}

func newWalk(surface *Surface, configs []param.Values) *walk {
	lanes := vec.Lanes(len(configs))
	w := &walk{
		surface: surface, configs: configs, layout: Layout{vec.Shape(2, 1, lanes)},
		weights: vec.New(2 * lanes), gradient: vec.New(2 * lanes),
		metrics: [][]float64{make([]float64, lanes), make([]float64, lanes), make([]float64, lanes)},
	}
	for lane, config := range configs {
		w.layout.Insert(w.weights, lane, []float32{float32(config.Float("x0")), float32(config.Float("y0"))})
	}
	return w
}

func (w *walk) Weights() []float32                        { return w.weights }
func (w *walk) Layout() Layout                            { return w.layout }
func (w *walk) StepsPerEpoch() int                        { return 1 }
func (w *walk) Test(context.Context) ([][]float64, error) { return nil, nil }

func (w *walk) Train(ctx context.Context, _ int, step func(w, g []float32)) ([][]float64, error) {
	lanes := len(w.weights) / 2
	for lane := range w.configs {
		_, dx, dy := w.surface.At(float64(w.weights[lane]), float64(w.weights[lanes+lane]))
		w.gradient[lane], w.gradient[lanes+lane] = float32(dx), float32(dy)
	}
	step(w.weights, w.gradient)
	for lane := range w.configs {
		x, y := float64(w.weights[lane]), float64(w.weights[lanes+lane])
		f, _, _ := w.surface.At(x, y)
		w.metrics[0][lane], w.metrics[1][lane], w.metrics[2][lane] = float64(float32(f)), x, y
	}
	return w.metrics, ctx.Err()
}

func (w *walk) BlewUp(lane int, loss float64) bool {
	start, _, _ := w.surface.At(w.configs[lane].Float("x0"), w.configs[lane].Float("y0"))
	return loss > blowUpFactor*start
}
