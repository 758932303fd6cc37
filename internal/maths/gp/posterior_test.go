package gp

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The tests' cube has two ordered dimensions, and one with three labels.
var testUnordered = []bool{false, false, true}

func randomX(rng *rand.Rand) []float64 {
	return []float64{rng.Float64(), rng.Float64(), float64(rng.IntN(3))}
}

// A sample is some random observations, and the logs of a random kernel's hyperparameters.
type sample struct {
	xs   [][]float64
	ys   []float64
	logs []float64
}

func randomSample(rng *rand.Rand) sample {
	var s sample
	for range 1 + rng.IntN(25) {
		s.xs = append(s.xs, randomX(rng))
		s.ys = append(s.ys, rng.NormFloat64())
	}
	s.logs = []float64{3 * rng.Float64(), 3 * rng.Float64(), -rng.Float64(), rng.Float64(), -1 - 4*rng.Float64()}
	return s
}

func square(x float64) float64 { return x * x }

// matern is the kernel as Rasmussen and Williams (2006) give it, in equation 4.17.
func matern(k *kernel, a, b []float64) float64 {
	squared := k.weights[0]*square(a[0]-b[0]) + k.weights[1]*square(a[1]-b[1])
	if a[2] != b[2] {
		squared += k.weights[2]
	}
	r := math.Sqrt(squared)
	return k.variance * (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r)
}

func covarianceAndInverse(t *testing.T, k *kernel, xs [][]float64) (covariance, inverse *mat.Dense) {
	covariance = mat.NewDense(len(xs), len(xs), nil)
	for i, a := range xs {
		for j, b := range xs {
			covariance.Set(i, j, matern(k, a, b))
		}
		covariance.Set(i, i, k.variance+k.noise)
	}
	inverse = new(mat.Dense)
	if err := inverse.Inverse(covariance); err != nil {
		t.Fatal(err)
	}
	return covariance, inverse
}

var centralDifference = &fd.Settings{Formula: fd.Central, Step: 1e-6}

func TestPosteriorMatchesTheDirectFormula(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		s := randomSample(rng)
		k := kernelFromLogs(testUnordered, s.logs)
		_, inverse := covarianceAndInverse(t, k, s.xs)
		x := randomX(rng)
		toX := mat.NewVecDense(len(s.xs), nil)
		for i, observed := range s.xs {
			toX.SetVec(i, matern(k, x, observed))
		}
		wantMean := mat.Inner(toX, inverse, mat.NewVecDense(len(s.ys), s.ys))
		wantVariance := k.variance - mat.Inner(toX, inverse, toX)

		mean, variance := newPosterior(k, s.xs, s.ys).predict(x)
		if !floats.EqualApprox([]float64{mean, variance}, []float64{wantMean, wantVariance}, 1e-9) {
			t.Fatalf("mean %v and variance %v, want %v and %v", mean, variance, wantMean, wantVariance)
		}
	}
}

func TestLikelihoodMatchesTheDirectFormulaAndFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 50 {
		s := randomSample(rng)
		direct := func(logs []float64) float64 {
			covariance, inverse := covarianceAndInverse(t, kernelFromLogs(testUnordered, logs), s.xs)
			logDet, _ := mat.LogDet(covariance)
			y := mat.NewVecDense(len(s.ys), s.ys)
			return (mat.Inner(y, inverse, y) + logDet) / 2
		}
		gradient := make([]float64, len(s.logs))
		value := kernelFromLogs(testUnordered, s.logs).negativeLogLikelihood(gradient, s.xs, s.ys)
		if want := direct(s.logs); math.Abs(value-want) > 1e-8 {
			t.Fatalf("value %v, want %v", value, want)
		}
		if want := fd.Gradient(nil, direct, s.logs, centralDifference); !floats.EqualApprox(gradient, want, 1e-5) {
			t.Fatalf("gradient %v, want %v", gradient, want)
		}
	}
}

func TestCurveLikelihoodGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for range 20 {
		var s sample
		for range 1 + rng.IntN(6) {
			x := randomX(rng)
			for _, time := range []float64{0, rng.Float64(), 1} {
				s.xs = append(s.xs, atTime(x, time))
				s.ys = append(s.ys, rng.NormFloat64())
			}
		}
		for range curvePriors(testUnordered) {
			s.logs = append(s.logs, -2*rng.Float64())
		}
		gradient := make([]float64, len(s.logs))
		likelihood := func(logs []float64) float64 {
			return kernelFromLogs(testUnordered, logs).negativeLogLikelihood(gradient, s.xs, s.ys)
		}
		want := fd.Gradient(nil, likelihood, s.logs, centralDifference)
		likelihood(s.logs)
		if !floats.EqualApprox(gradient, want, 1e-5) {
			t.Fatalf("gradient %v, want %v", gradient, want)
		}
	}
}

func TestImprovementGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 100 {
		s := randomSample(rng)
		p := newPosterior(kernelFromLogs(testUnordered, s.logs), s.xs, s.ys)
		best := floats.Min(s.ys) - 30*float64(rng.IntN(2)) // half of the cases lie in the far tail
		x := randomX(rng)
		want := fd.Gradient(nil, func(ordered []float64) float64 {
			mean, variance := p.predict([]float64{ordered[0], ordered[1], x[2]})
			value, _, _ := logExpectedImprovement(best, mean, variance)
			return value
		}, x[:2], centralDifference)

		mean, variance := p.predict(x)
		_, byMean, byVariance := logExpectedImprovement(best, mean, variance)
		got := make([]float64, len(x))
		p.gradient(got, x, byMean, byVariance)
		if !floats.EqualApprox(got[:2], want, 1e-5) {
			t.Fatalf("gradient %v, want %v", got[:2], want)
		}
	}
}

func TestImprovementMatchesItsIntegral(t *testing.T) {
	normal := distuv.Normal{Mu: 1, Sigma: 0.5}
	for _, z := range []float64{3, 0, -1, -8, -19.9, -20.1, -30} {
		best := normal.Mu + z*normal.Sigma
		improvement := func(y float64) float64 { return (best - y) * normal.Prob(y) }
		want := math.Log(quad.Fixed(improvement, best-12*normal.Sigma, best, 500, nil, 0))
		got, _, _ := logExpectedImprovement(best, normal.Mu, normal.Variance())
		if math.Abs(got-want) > 1e-4 {
			t.Errorf("at z = %v: got %v, want %v", z, got, want)
		}
	}
}

func TestFitFindsTheDimensionThatMatters(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var s sample
	for range 40 {
		x := randomX(rng)
		s.xs = append(s.xs, x)
		s.ys = append(s.ys, math.Sin(9*x[0]))
	}
	k := fitKernel(testUnordered, s.xs, s.ys)
	if k.weights[0] < 20*max(k.weights[1], k.weights[2]) || k.noise > 1e-3 {
		t.Errorf("fitted %+v", k)
	}
}
