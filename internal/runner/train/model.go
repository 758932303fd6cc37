package train

import (
	"slices"

	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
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

// exportModel returns the run in the first lane.
func (p *pack) exportModel() *Model {
	model := &Model{Task: p.task.Name, Params: p.configs[0], Seed: p.seed, Epochs: p.epoch}
	layout := p.model.Layout()
	weights := layout.Extract(p.model.Weights(), 0)
	if p.task.Surface != nil {
		model.Point = weights
		return model
	}
	model.Inputs = exportInputs(p.split)
	model.Layers = exportLayers(layout, weights)
	model.Target = &Target{
		Column:  p.split.Table.Target.Name,
		Classes: p.split.Classes,
		Mean:    p.split.Target.Mean,
		Std:     p.split.Target.Spread,
	}
	return model
}

func exportInputs(split *tasks.Split) []Input {
	var inputs []Input
	for _, input := range split.Inputs {
		column := split.Table.Features[input.Feature]
		exported := Input{Column: column.Name, Mean: input.Mean + column.Offset, Std: input.Spread}
		if input.Category != tasks.NoCategory {
			exported.Category = &column.Categories[input.Category]
		}
		inputs = append(inputs, exported)
	}
	return inputs
}

// exportLayers takes one run's weights, as layout.Extract returns them.
func exportLayers(layout tasks.Layout, weights []float32) []Layer {
	var layers []Layer
	for i, shape := range layout {
		size := shape.Rows * shape.Cols
		rows := slices.Collect(slices.Chunk(weights[:size], shape.Cols))
		weights = weights[size:]

		layer := Layer{Bias: rows[0], Weights: rows[1:]}
		if i < len(layout)-1 {
			layer.Activation = "relu"
		}
		layers = append(layers, layer)
	}
	return layers
}
