package tasks

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// An Activation is the function of a hidden layer's units.
type Activation struct {
	Name, Help string
	// At is its definition, for a saved model.
	At func(x float64) float64

	// apply replaces x with its values, and sets their slopes. It is nil for ReLU, whose values tell its slopes.
	apply func(x, slopes []float32)
}

// activations starts with the default.
var activations = []*Activation{
	{Name: "relu", Help: "max(x, 0)", At: func(x float64) float64 { return max(x, 0) }},
	{Name: "tanh", Help: "the hyperbolic tangent", At: math.Tanh, apply: vec.Tanh},
	{
		Name:  "gelu",
		Help:  "x·Φ(x), for the normal distribution Φ",
		At:    func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 },
		apply: vec.Gelu,
	},
}

// FindActivation returns the activation of that name, or nil.
func FindActivation(name string) *Activation {
	for _, activation := range activations {
		if activation.Name == name {
			return activation
		}
	}
	return nil
}

var activationParam = func() param.Def {
	def := param.Def{Name: "activation", Help: "function of the hidden units", Default: activations[0].Name}
	for _, activation := range activations {
		def.Choices = append(def.Choices, param.Choice{Name: activation.Name, Help: activation.Help})
	}
	return def
}()

// ActivationOf returns the activation of a shape's hidden layers.
func ActivationOf(shape Shape) *Activation {
	if shape.Activation == "" {
		return activations[0]
	}
	return FindActivation(shape.Activation)
}

// activate applies the activation to the first rows of a hidden layer, and then any dropout.
func (n *network) activate(layer, rows int, isTraining bool) {
	units := &n.activations[layer]
	values := units.Data[:rows*units.RowStep]
	drops := isTraining && n.dropout != nil
	if n.activation.apply == nil {
		vec.Rectify(values)
	} else {
		n.activation.apply(values, n.slopes[layer])
	}
	if drops {
		n.dropout.draw(layer, rows)
		n.dropout.apply(layer, values)
	}
	if drops || n.activation.apply != nil {
		n.setBiasInputs(units, rows) // a pass over whole rows has changed them
	}
}

// passBack turns the derivatives with respect to a hidden layer's results into those for its weighted sums.
func (n *network) passBack(layer, rows int) {
	deltas := n.deltas[layer].Data[:rows*n.deltas[layer].RowStep]
	if n.dropout != nil {
		n.dropout.apply(layer, deltas)
	}
	if n.activation.apply == nil {
		vec.KeepActive(deltas, n.activations[layer].Data)
	} else {
		vec.Mul(deltas, deltas, n.slopes[layer])
	}
}

// setBiasInputs writes the 1s that the next layer's biases multiply.
func (n *network) setBiasInputs(units *vec.Matrix, rows int) {
	first := (n.firstUnit() - 1) * n.lanes
	vec.Fill(units.Data[first:][:n.lanes], 1)
	for row := 1; row < rows; row++ {
		copy(units.Data[first+row*units.RowStep:], units.Data[first:][:n.lanes])
	}
}
