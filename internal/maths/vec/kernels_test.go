//go:build unix

package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

type operandKind int

const (
	arrayOperand operandKind = iota
	lanesOperand
	scalarOperand
)

// An elementwiseKernel is a row of elementwiseKernels, which the generator writes with the kernels themselves.
type elementwiseKernel struct {
	name     string
	function any
	operands []operandKind
}

// call runs the kernel on copies of the inputs, and returns what all of them hold afterwards.
func (k elementwiseKernel) call(inputs [][]float32, clone func([]float32) []float32) []float32 {
	var buffers [][]float32
	var args []reflect.Value
	for i, input := range inputs {
		buffer := clone(input)
		buffers = append(buffers, buffer)
		if k.operands[i] == scalarOperand {
			args = append(args, reflect.ValueOf(buffer[0]))
		} else {
			args = append(args, reflect.ValueOf(buffer))
		}
	}
	reflect.ValueOf(k.function).Call(args)
	return slices.Concat(buffers...)
}

type distribution func(rng *rand.Rand, n int) []float32

func positives(rng *rand.Rand, n int) []float32 { return randomFloats(rng, n, 0.1) }

// extremes draws what a run that diverges is full of.
func extremes(rng *rand.Rand, n int) []float32 {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 1, math.Inf(1), math.Inf(-1), math.NaN()}
	floats := make([]float32, n)
	for i := range floats {
		floats[i] = float32(values[rng.IntN(len(values))])
	}
	return floats
}

func (k elementwiseKernel) inputs(rng *rand.Rand, draw distribution, n, period int) [][]float32 {
	lengths := map[operandKind]int{arrayOperand: n, lanesOperand: period, scalarOperand: 1}
	var inputs [][]float32
	for _, kind := range k.operands {
		inputs = append(inputs, draw(rng, lengths[kind]))
	}
	return inputs
}

// awkwardLengths has every tail of a register, and the edges of the unrolled loops for several periods.
func awkwardLengths() []int {
	var lengths []int
	for n := range 34 {
		lengths = append(lengths, n)
	}
	for _, edge := range []int{48, 64, 96, 128, 192, 240, 400} {
		lengths = append(lengths, edge-1, edge, edge+1)
	}
	return lengths
}

func TestElementwiseKernelsMatchPortable(t *testing.T) {
	for _, k := range elementwiseKernels {
		t.Run(k.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(4, 4))
			g := &guard{t: t}
			EachSet(func(Set) {
				for _, n := range awkwardLengths() {
					for registers := 1; registers <= 3; registers++ {
						for _, draw := range []distribution{quarters, positives, extremes} {
							period := registers * Width()
							inputs := k.inputs(rng, draw, n, period)
							k.compare(g, fmt.Sprintf("%d floats in %d lanes", n, period), inputs)
						}
					}
				}
			})
		})
	}
}

// compare allows for rounding against the portable kernel, which need not fuse multiply-adds.
// AVX-512 must match AVX2 exactly.
func (k elementwiseKernel) compare(g *guard, name string, inputs [][]float32) {
	against := func(reference Set) func() (got, want []float32) {
		return func() (got, want []float32) {
			onSet(reference, func() { want = k.call(inputs, slices.Clone) })
			got = k.call(inputs, func(input []float32) []float32 { return guarded(g, input) })
			return got, want
		}
	}
	g.check(name, against(Portable), 2e-6)
	if inUse == AVX512 {
		g.check(name+", against AVX2", against(AVX2), 0)
	}
}
