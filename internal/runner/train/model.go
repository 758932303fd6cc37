package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// A Model is a trained run with its preprocessing. docs/data.md describes its JSON.
type Model struct {
	Format  int          `json:"format,omitempty"`
	Task    string       `json:"task"`
	Params  param.Values `json:"params"`
	Seed    int64        `json:"seed"`
	Epochs  int          `json:"epochs"`
	Inputs  []Input      `json:"inputs,omitempty"`
	Layers  []Layer      `json:"layers,omitempty"`
	Target  *Target      `json:"target,omitempty"`
	Reading *Reading     `json:"reading,omitempty"`
	Point   []float32    `json:"point,omitempty"` // on a surface
}

// modelFormat is that of new models. Those without a format have every category as table.Loosely spells it.
const modelFormat = 2

// A Reading holds how the training file was read, so that further rows are read alike.
type Reading struct {
	Missing []string `json:"missing,omitempty"`
	// Kept holds, by column, the spellings such as NA that are categories there.
	Kept     map[string][]string `json:"kept,omitempty"`
	Encoding string              `json:"encoding,omitempty"`
	Decimal  string              `json:"decimal,omitempty"`
	// Columns is the width of a file without a header, and otherwise 0.
	Columns     int      `json:"columns,omitempty"`
	Identifiers []string `json:"identifiers,omitempty"`
}

// An Input is (x − mean) / std, where x is a column's number, or 1 if the column holds the category.
type Input struct {
	Column   string  `json:"column"`
	Category *string `json:"category,omitempty"`
	Mean     float64 `json:"mean"`
	Std      float64 `json:"std"`
	// Fill stands for a missing number. Without it, Mean does.
	Fill *float64 `json:"fill,omitempty"`
	Unit string   `json:"unit,omitempty"`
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
	Labels  []string `json:"labels,omitempty"`
	Mean    float64  `json:"mean"`
	Std     float64  `json:"std"`
}

// Names returns the classes as the file spelled them, as far as the model knows that.
func (t *Target) Names() []string {
	if t.Labels != nil {
		return t.Labels
	}
	return t.Classes
}

// exportModel returns the run in the first lane.
func (p *pack) exportModel() *Model {
	model := &Model{Format: modelFormat, Task: p.task.Name, Params: p.configs[0], Seed: p.seed, Epochs: p.epoch}
	layout := p.model.Layout()
	weights := layout.Extract(p.model.Weights(), 0)
	if p.task.Surface != nil {
		model.Point = weights
		return model
	}
	model.Inputs = exportInputs(p.split)
	model.Layers = exportLayers(layout, weights, tasks.ActivationOf(tasks.ShapeOf(p.configs[0])).Name)
	model.Reading = exportReading(p.split.Data)
	model.Target = &Target{
		Column:  p.split.Table.Target.Name,
		Classes: p.split.Classes,
		Labels:  p.split.Labels,
		Mean:    p.split.Target.Mean,
		Std:     p.split.Target.Spread,
	}
	return model
}

func exportReading(data *tasks.Data) *Reading {
	reading := &Reading{
		Missing:     data.Options.Missing,
		Kept:        map[string][]string{},
		Encoding:    data.Options.Encoding,
		Decimal:     data.Options.Decimal,
		Identifiers: data.Table.Identifiers,
	}
	if data.Options.NoHeader {
		reading.Columns = data.Table.FileColumns
	}
	for _, column := range data.Table.Features {
		if column.Kept != nil {
			reading.Kept[column.Name] = column.Kept
		}
	}
	return reading
}

func exportInputs(split *tasks.Split) []Input {
	var inputs []Input
	for _, input := range split.Inputs {
		column := split.Table.Features[input.Feature]
		exported := Input{Column: column.Name, Mean: input.Mean, Std: input.Spread}
		switch input.Category {
		case tasks.NoCategory:
			exported.Mean += column.Offset
			exported.Unit = column.Unit
			if input.Mean != input.Measured.Mean {
				exported.Fill = new(input.Measured.Mean + column.Offset)
			}
		case tasks.Gap:
			exported.Category = new(table.MissingCategory)
		default:
			exported.Category = &column.Categories[input.Category]
		}
		inputs = append(inputs, exported)
	}
	return inputs
}

// exportLayers takes one run's weights, as layout.Extract returns them.
func exportLayers(layout tasks.Layout, weights []float32, activation string) []Layer {
	var layers []Layer
	for i, shape := range layout {
		size := shape.Rows * shape.Cols
		rows := slices.Collect(slices.Chunk(weights[:size], shape.Cols))
		weights = weights[size:]

		layer := Layer{Bias: rows[0], Weights: rows[1:]}
		if i < len(layout)-1 {
			layer.Activation = activation
		}
		layers = append(layers, layer)
	}
	return layers
}

// check finds what would keep a model from predicting.
func (m *Model) check() error {
	if m.Format > modelFormat {
		return fmt.Errorf("the model has format %d, which needs a newer sweep", m.Format)
	}
	if m.Target == nil || len(m.Inputs) == 0 || len(m.Layers) == 0 {
		return errors.New("it is not a saved model, which has inputs, layers and a target")
	}
	width := len(m.Inputs)
	for i, layer := range m.Layers {
		isUneven := slices.ContainsFunc(layer.Weights, func(row []float32) bool { return len(row) != len(layer.Bias) })
		if len(layer.Weights) != width || isUneven {
			return fmt.Errorf("the weights of layer %d do not fit its inputs and its bias", i+1)
		}
		if layer.Activation != "" && tasks.FindActivation(layer.Activation) == nil {
			return fmt.Errorf("layer %d has the unknown activation %q", i+1, layer.Activation)
		}
		width = len(layer.Bias)
	}
	classes := len(m.Target.Classes)
	fits := width == max(classes, 1) || (width == 1 && classes == 2)
	if !fits || len(m.Target.Names()) != classes {
		return errors.New("the last layer does not fit the target")
	}
	return nil
}
