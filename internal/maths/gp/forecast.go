package gp

import (
	"math"
	"math/rand/v2"
	"slices"
)

// These bound the cost of a proposal. They count samples, of which a curve gives up to six.
const (
	maxSamples       = 240
	maxFittedSamples = 100
)

// unforeseenVariance is what a whole training adds to its result, beyond what the few whole curves show.
const unforeseenVariance = 0.05

// A Forecaster predicts the results of trainings from their first steps, with one Gaussian process over the point and
// the logarithm of the step. What it says depends only on the curves that it has observed, and their order.
type Forecaster struct {
	unordered []bool
	regions   []Region
	observed  int
	nextFit   int // the number of curves at which a fit is due
	history   history
	dueToFit  history // as it was when a fit was last due
	trust     trust

	kernel *kernel     // nil until it is needed
	model  *curveModel // nil until it is needed
}

// A curveModel is the Gaussian process given all the curves so far.
type curveModel struct {
	scale     curveScale
	posterior *posterior
	curves    []Curve
	results   int
	best      float64 // the lowest result, on the model's scale
}

// NewForecaster returns a forecaster for a cube whose unordered dimensions hold labels.
func NewForecaster(unordered []bool, regions []Region) *Forecaster {
	f := &Forecaster{unordered: unordered, trust: newTrust()}
	for _, region := range regions {
		f.regions = append(f.regions, Region{
			Chance: region.Chance,
			Free:   region.Free,
			Draw:   func(rng *rand.Rand) []float64 { return atTime(region.Draw(rng), 1) },
			Snap:   func(x []float64) []float64 { return atTime(region.Snap(x[:len(unordered)]), 1) },
		})
	}
	return f
}

// Refine suits the forecaster to a search among ranges, at some cost to its forecasts for configs that start slowly.
// It must come before the first curve.
func (f *Forecaster) Refine() { f.history.refines = true }

// Observe adds a training that has ended or was stopped. It must have a step.
func (f *Forecaster) Observe(c Curve) {
	const (
		growthForFit   = 4 // a fit is due once the curves have grown by one in so many
		maxFitInterval = 50
		tellingResults = 4 // each of the first results changes what is known enough for a fit of its own
	)
	f.observed++
	f.trust.add(c)
	f.history.add(f.history.smooth(c))
	if f.observed >= f.nextFit || c.hasResult() && f.history.results <= tellingResults {
		f.nextFit = f.observed + min(1+f.observed/growthForFit, maxFitInterval)
		f.dueToFit = f.history
		f.kernel = nil
	}
	f.model = nil
}

// Length is the number of steps of the longest training with a result, or 0 if there is none.
func (f *Forecaster) Length() int { return f.history.length }

// Observed is the number of curves.
func (f *Forecaster) Observed() int { return f.observed }

// Misleads reports whether early losses point away from the best result: a run has been far better midway than every
// result up to then, or the runs that led early on have mostly ended far behind.
func (f *Forecaster) Misleads() bool { return f.trust.overfits || f.trust.reversed }

// TooEarly reports whether a step is known to come too early in a training to say anything of its result.
func (f *Forecaster) TooEarly(step int) bool {
	return f.history.length > 0 && timeOf(step, f.history.length) < 0
}

// currentModel returns nil while all the losses are alike.
func (f *Forecaster) currentModel() *curveModel {
	if f.model != nil {
		return f.model
	}
	set := newCurveSet(f.history, maxSamples)
	if set == nil {
		return nil
	}
	f.refit()
	f.model = &curveModel{
		scale: set.scale, posterior: newPosterior(f.kernel, set.xs, set.ys), curves: set.curves, best: math.Inf(1),
	}
	for _, c := range set.curves {
		if c.hasResult() {
			f.model.results++
			f.model.best = min(f.model.best, set.scale.apply(curveSample{time: 1, loss: c.lastLoss()}))
		}
	}
	return f.model
}

func (f *Forecaster) refit() {
	if f.kernel != nil {
		return
	}
	set := newCurveSet(f.dueToFit, maxFittedSamples)
	if set == nil { // the priors alone decide
		set = &curveSet{}
	}
	f.kernel = fitKernelUnder(curvePriors(f.unordered), f.unordered, set.xs, set.ys)
}

// curvePriors are narrower than those of the Optimizer and expect smoother results, since they serve fewer runs.
func curvePriors(unordered []bool) []prior {
	weight := prior{mean: math.Log(6 / float64(len(unordered))), stdDev: 1}
	variance := prior{mean: 0, stdDev: 1}
	noise := prior{mean: -6, stdDev: 2}
	sharedDrift := prior{mean: -1.5, stdDev: 1.5}
	ownDrift := prior{mean: -3, stdDev: 1.5}
	offset := prior{mean: -6, stdDev: 1.5}
	timeWeight := prior{mean: -0.5, stdDev: 0.7}
	growth := prior{mean: -0.5, stdDev: 1}
	return append(weightPriors(unordered, weight), variance, noise, sharedDrift, ownDrift, offset, timeWeight, growth)
}

// An Outlook is the forecast for a training that is under way.
type Outlook struct {
	// Share is how much of the longest training so far it has done.
	Share float64
	// Lead is by how many standard deviations its result is expected to beat the best so far. It is mostly negative.
	Lead float64
	// Gain is its expected improvement, as a multiple of that before its first step.
	Gain float64
	// Results is the number of whole curves that the forecast rests on.
	Results int
}

// Forecast reports false if there is too little to go by.
func (f *Forecaster) Forecast(c Curve) (Outlook, bool) {
	if f.history.length == 0 || f.TooEarly(c.lastStep()) {
		return Outlook{}, false
	}
	model := f.currentModel()
	if model == nil {
		return Outlook{}, false
	}
	p := model.posterior.clone()
	end := atTime(c.X, 1)
	mean, variance := p.predict(end)
	before, _, _ := logExpectedImprovement(model.best, mean, variance)
	for _, s := range f.history.smooth(c).samples(f.history.length) {
		p.observe(atTime(c.X, s.time), model.scale.apply(s))
	}
	mean, variance = p.predict(end)
	after, _, _ := logExpectedImprovement(model.best, mean, variance)
	share := float64(c.lastStep()) / float64(f.history.length)
	return Outlook{
		Share:   share,
		Lead:    (model.best - mean) / math.Sqrt(variance+f.kernel.noise+unforeseenVariance*max(1-share, 0)),
		Results: model.results,
		Gain:    math.Exp(after - before),
	}, true
}

// clone returns a posterior that may observe more without changing this one.
func (p *posterior) clone() *posterior {
	return &posterior{
		kernel: p.kernel, xs: slices.Clip(p.xs), cholesky: slices.Clip(p.cholesky), solvedY: slices.Clip(p.solvedY),
	}
}
