package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// A differentiable function returns its value at x and sets its gradient there.
type differentiable func(gradient, x []float64) float64

// limits say when minimize stops: after so many evaluations, or when two iterations gain less than the tolerance.
type limits struct {
	evaluations int
	tolerance   float64
}

// An evaluator remembers the last point, since gonum asks for the value and the gradient in separate calls.
type evaluator struct {
	f differentiable

	x        []float64
	value    float64
	gradient []float64

	bestX     []float64
	bestValue float64
}

func (e *evaluator) valueAt(x []float64) float64 {
	if slices.Equal(x, e.x) {
		return e.value
	}
	e.x = slices.Clone(x)
	e.value = e.f(e.gradient, e.x)
	if e.value < e.bestValue {
		e.bestX = e.x
		e.bestValue = e.value
	}
	return e.value
}

func (e *evaluator) gradientAt(dst, x []float64) {
	e.valueAt(x)
	copy(dst, e.gradient)
}

// minimize runs L-BFGS, and returns the best point that it saw.
func minimize(f differentiable, start []float64, stop limits) []float64 {
	e := &evaluator{f: f, gradient: make([]float64, len(start)), bestX: start, bestValue: math.Inf(1)}
	problem := optimize.Problem{Func: e.valueAt, Grad: e.gradientAt}
	settings := &optimize.Settings{
		FuncEvaluations: stop.evaluations,
		Converger:       &optimize.FunctionConverge{Absolute: stop.tolerance, Iterations: 2},
	}
	// A line search that stalls is an error to gonum, but the best point so far still serves.
	_, _ = optimize.Minimize(problem, start, settings, &optimize.LBFGS{})
	return e.bestX
}
