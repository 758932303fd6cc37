package train

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A Model is a trained run with its preprocessing. docs/data.md describes its JSON.
type Model struct {
	Task   string       `json:"task"`
	Params param.Values `json:"params"`
	Seed   int64        `json:"seed"`
	Epochs int          `json:"epochs"`
	Inputs []Input      `json:"inputs,omitempty"`
	Layers []Layer      `json:"layers,omitempty"`
	Target *Target      `json:"target,omitempty"`
	Point  []float32    `json:"point,omitempty"` // on a surface
}

// An Input is (x − mean) / std, where x is a column's number, or 1 if the column holds the category.
type Input struct {
	Column   string  `json:"column"`
	Category *string `json:"category,omitempty"`
	Mean     float64 `json:"mean"`
	Std      float64 `json:"std"`
}

// A Layer computes inputs·weights + bias.
type Layer struct {
	Weights    [][]float32 `json:"weights"`
	Bias       []float32   `json:"bias"`
	Activation string      `json:"activation,omitempty"`
}

// A Target says what the last layer's outputs mean.
type Target struct {
	Column  string   `json:"column"`
	Classes []string `json:"classes,omitempty"`
	Mean    float64  `json:"mean"`
	Std     float64  `json:"std"`
}

// Replay trains one run for a number of epochs, and returns each metric's values and the model.
func (r *Runner) Replay(ctx context.Context, problem *sweep.Problem, config param.Values, seed int64, epochs int) (curves map[string][]float64, model *Model, err error) {
	curves = map[string][]float64{}
	keep := func(names []string, values [][]float64) {
		for m := 0; m < len(names) && err == nil; m++ {
			curves[names[m]] = append(curves[names[m]], values[m][0])
		}
	}
	vec.WithoutDenormals(func() {
		p := r.newPack(problem, seed, []param.Values{config})
		var values [][]float64
		for p.epoch < epochs && err == nil {
			values, err = p.trainEpoch(ctx)
			keep(problem.Metrics, values)
		}
		if p.epoch == p.epochs && err == nil {
			values, err = p.model.Test(ctx)
			keep(p.TestMetrics(p.data), values)
		}
		model = &Model{Task: p.Name, Params: config, Seed: seed, Epochs: epochs}
		p.export(model)
	})
	return curves, model, err
}

func (p *pack) export(m *Model) {
	weights := p.model.Layout().Extract(p.model.Weights(), 0)
	if p.Surface != nil {
		m.Point = weights
		return
	}
	for _, input := range p.split.Inputs {
		column := p.data.Table.Features[input.Feature]
		saved := Input{Column: column.Name, Mean: input.Mean + column.Offset, Std: input.Spread}
		if input.Category >= 0 {
			saved.Category = &column.Categories[input.Category]
		}
		m.Inputs = append(m.Inputs, saved)
	}
	for _, layer := range p.model.Layout() {
		rows := slices.Collect(slices.Chunk(weights[:layer.Rows*layer.Cols], layer.Cols))
		m.Layers, weights = append(m.Layers, Layer{Bias: rows[0], Weights: rows[1:], Activation: "relu"}), weights[layer.Rows*layer.Cols:]
	}
	m.Layers[len(m.Layers)-1].Activation = ""
	m.Target = &Target{p.data.Table.Target.Name, p.data.Classes, p.split.Target.Mean, p.split.Target.Spread}
}
