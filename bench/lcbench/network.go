package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

// A network is LCBench's surrogate. It works on one row at a time, so every tensor is a plain list of numbers.
type network struct {
	nodes  []node
	values map[string][]float32
}

type node struct {
	operator, output string
	inputs           []string
}

// accuracy returns the validation accuracy for a task's code, and a row of the epoch and the parameters.
func (n *network) accuracy(code int, row []float32) float64 {
	const accuracyColumn = 1
	n.values["x_cat"] = []float32{float32(code)}
	n.values["x_cont"] = row
	var inputs [][]float32
	for _, node := range n.nodes {
		inputs = inputs[:0]
		for _, name := range node.inputs {
			inputs = append(inputs, n.values[name])
		}
		n.values[node.output] = operators[node.operator](inputs)
	}
	return float64(n.values["output"][accuracyColumn])
}

type operator func(inputs [][]float32) []float32

var operators = map[string]operator{
	"Add":       elementwise(func(a, b float64) float64 { return a + b }),
	"Sub":       elementwise(func(a, b float64) float64 { return a - b }),
	"Mul":       elementwise(func(a, b float64) float64 { return a * b }),
	"Div":       elementwise(func(a, b float64) float64 { return a / b }),
	"Log":       elementwise(func(a, _ float64) float64 { return math.Log(a) }),
	"Exp":       elementwise(func(a, _ float64) float64 { return math.Exp(a) }),
	"Relu":      elementwise(func(a, _ float64) float64 { return max(a, 0) }),
	"Sigmoid":   elementwise(func(a, _ float64) float64 { return 1 / (1 + math.Exp(-a)) }),
	"Cast":      func(in [][]float32) []float32 { return in[0] },
	"Unsqueeze": func(in [][]float32) []float32 { return in[0] },
	"Concat":    func(in [][]float32) []float32 { return slices.Concat(in...) },
	"Shape":     func(in [][]float32) []float32 { return []float32{float32(len(in[0]))} },
	"Slice":     func(in [][]float32) []float32 { return in[0][int(in[1][0]):min(int(in[2][0]), len(in[0]))] },
	"Gather":    gather,
	"Gemm":      linear,

	"BatchNormalization": normalize,
}

// elementwise applies f to the first input and the last, which may be the same.
func elementwise(f func(a, b float64) float64) operator {
	return func(in [][]float32) []float32 {
		last := in[len(in)-1]
		out := make([]float32, len(in[0]))
		for i, a := range in[0] {
			out[i] = float32(f(float64(a), float64(last[i])))
		}
		return out
	}
}

// gather takes one number of a list, or one row of the table of the tasks' embeddings.
func gather(in [][]float32) []float32 {
	const embeddings = 36
	width := max(1, len(in[0])/embeddings)
	index := max(0, int(in[1][0])) // -1 stands for the last of a shape, which has only one here
	return in[0][index*width : (index+1)*width]
}

func linear(in [][]float32) []float32 {
	x := in[0]
	weights := in[1]
	out := slices.Clone(in[2])
	for i := range out {
		out[i] += gonum.Implementation{}.Sdot(len(x), weights[i*len(x):], 1, x, 1)
	}
	return out
}

// normalize takes the values, and then their scale, bias, mean and variance.
func normalize(in [][]float32) []float32 {
	const epsilon = 1e-5
	out := make([]float32, len(in[0]))
	for i, x := range in[0] {
		stdDev := float32(math.Sqrt(float64(in[4][i]) + epsilon))
		out[i] = (x-in[3][i])/stdDev*in[1][i] + in[2][i]
	}
	return out
}
