package train

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/internal/tasks/table"
)

// A Predictor applies a model to the rows of a table.
type Predictor struct {
	model   *Model
	columns []predictorColumn
	inputs  *rowInputs
	outputs [][]float32 // of each layer
	answer  []float64
}

// A predictorColumn holds the inputs that one column feeds.
type predictorColumn struct {
	table.Column
	number     int            // the index of an input, or noInput
	categories map[string]int // the same, by category
	unknown    int            // rows with a category that the model has not seen
	example    string         // the first such category
}

const noInput = -1

// NewPredictor checks that the parts of a model fit each other.
func NewPredictor(model *Model) (*Predictor, error) {
	if model.Point != nil {
		return nil, fmt.Errorf("%s is a surface, which predicts nothing", model.Task)
	}
	if err := model.check(); err != nil {
		return nil, err
	}
	p := &Predictor{model: model, inputs: newRowInputs(model.Inputs)}
	for _, layer := range model.Layers {
		p.outputs = append(p.outputs, make([]float32, len(layer.Bias)))
	}
	p.answer = make([]float64, max(1, len(model.Target.Classes)))

	places := map[string]int{}
	for i, input := range model.Inputs {
		if _, ok := places[input.Column]; !ok {
			places[input.Column] = len(p.columns)
			p.columns = append(p.columns, predictorColumn{
				Column:     table.Column{Name: input.Column},
				number:     noInput,
				categories: map[string]int{},
			})
		}
		p.columns[places[input.Column]].add(i, input)
	}
	return p, nil
}

func (c *predictorColumn) add(index int, input Input) {
	if input.Category == nil {
		c.number = index
		c.Unit = input.Unit
		return
	}
	c.categories[*input.Category] = index
	c.Categories = append(c.Categories, *input.Category)
}

// Request says what the model needs of a table.
func (p *Predictor) Request() table.Request {
	reading := p.model.Reading
	if reading == nil {
		reading = p.guessReading()
	}
	request := table.Request{
		Options: table.Options{
			Target:   p.model.Target.Column,
			Missing:  reading.Missing,
			Encoding: reading.Encoding,
			NoHeader: reading.Columns > 0,
		},
		Identifiers:  reading.Identifiers,
		FileColumns:  reading.Columns,
		MayBeWider:   p.model.Reading == nil,
		UsualDecimal: reading.Decimal,
	}
	for _, c := range p.columns {
		c.Kept = reading.Kept[c.Name]
		if c.number != noInput {
			c.Categories = nil // its one category says that the number is missing
		}
		request.Inputs = append(request.Inputs, c.Column)
	}
	return request
}

// guessReading is for a model that does not say how its file was read. Columns named 1, 2, 3 had no header.
func (p *Predictor) guessReading() *Reading {
	names := []string{p.model.Target.Column}
	for _, c := range p.columns {
		names = append(names, c.Name)
	}
	last := 0
	for _, name := range names {
		number, err := strconv.Atoi(name)
		if err != nil || number < 1 || number > table.MaxColumns {
			return &Reading{}
		}
		last = max(last, number)
	}
	return &Reading{Columns: last}
}

// Predict takes the cells of the Request's inputs. It returns the value, or the probability of each class.
// The result is valid until the next call.
func (p *Predictor) Predict(cells []table.Cell) []float64 {
	p.inputs.reset()
	for i := range p.columns {
		p.setInputs(&p.columns[i], cells[i])
	}
	outputs := p.applyLayers()
	if target := p.model.Target; target.Classes == nil {
		p.answer[0] = float64(outputs[0])*target.Std + target.Mean
		return p.answer
	}
	p.answer[0] = 0 // the logit of the first class, if there is one output for two
	for i, output := range outputs {
		p.answer[len(p.answer)-len(outputs)+i] = float64(output)
	}
	softmax(p.answer)
	return p.answer
}

// applyLayers returns the last layer's outputs.
func (p *Predictor) applyLayers() []float32 {
	var below []float32
	for i := range p.model.Layers {
		layer := &p.model.Layers[i]
		outputs := p.outputs[i]
		copy(outputs, layer.Bias)
		if i == 0 {
			for _, index := range p.inputs.inUse() {
				addScaled(outputs, layer.Weights[index], p.inputs.values[index])
			}
		}
		for index, input := range below {
			addScaled(outputs, layer.Weights[index], input)
		}
		layer.activate(outputs)
		below = outputs
	}
	return below
}

func (p *Predictor) setInputs(c *predictorColumn, cell table.Cell) {
	category := cell.Category
	if c.number != noInput {
		input := &p.model.Inputs[c.number]
		if !math.IsNaN(cell.Number) {
			p.inputs.set(c.number, input.scale(cell.Number))
			return
		}
		p.inputs.set(c.number, input.scale(input.fill()))
		category = table.MissingCategory
	} else if p.model.Format < modelFormat {
		category = table.Loosely(category)
	}

	if index, ok := c.categories[category]; ok {
		p.inputs.set(index, p.model.Inputs[index].scale(1))
	} else if category != table.MissingCategory {
		if c.unknown == 0 {
			c.example = category
		}
		c.unknown++
	}
}

func (input *Input) scale(x float64) float32 {
	if input.Std == 0 {
		return 0
	}
	return float32((x - input.Mean) / input.Std)
}

func (input *Input) fill() float64 {
	if input.Fill != nil {
		return *input.Fill
	}
	return input.Mean
}

func addScaled(outputs, weights []float32, input float32) {
	if input == 0 {
		return
	}
	for unit, weight := range weights {
		outputs[unit] += input * weight
	}
}

func (l *Layer) activate(outputs []float32) {
	if activation := tasks.FindActivation(l.Activation); activation != nil {
		for unit, output := range outputs {
			outputs[unit] = float32(activation.At(float64(output)))
		}
	}
}

func softmax(logits []float64) {
	highest := slices.Max(logits)
	sum := 0.0
	for i, logit := range logits {
		logits[i] = math.Exp(logit - highest)
		sum += logits[i]
	}
	for i := range logits {
		logits[i] /= sum
	}
}

// A NewCategory counts the rows that had, in one column, a category that the model has not seen.
type NewCategory struct {
	Column, Example string
	Rows            int
}

// NewCategories returns those of the rows so far.
func (p *Predictor) NewCategories() []NewCategory {
	var found []NewCategory
	for _, c := range p.columns {
		if c.unknown > 0 {
			found = append(found, NewCategory{Column: c.Name, Example: c.example, Rows: c.unknown})
		}
	}
	return found
}
