package search

import (
	"math"
	"sync"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A Curve holds a config's loss after some numbers of reports of the metric, which rise. It has at least one.
type Curve struct {
	Steps  []int
	Losses []float64
	// Ended is set unless the config was pruned or is under way. Its last loss is then its result, which is +Inf if
	// it diverged or failed.
	Ended bool
}

// A Pruner decides when runs stop in a sweep with prune = true. A Search that is also a Pruner prunes its own configs.
// For a sweep to resume, its verdicts must follow from the curves that it has been told alone.
type Pruner interface {
	// TellCurve gives the curve of a finished config of the space.
	TellCurve(config param.Values, curve Curve)
	// GoesOn reports whether a config should train on. It may be called at the same time as any method.
	GoesOn(config param.Values, curve Curve) bool
}

// NewPruner returns a Pruner that stops a config once it is unlikely to end better than the best so far.
func NewPruner(s *space.Space) Pruner { return newPruner(s) }

type pruner struct {
	encoding *encoding

	mutex      sync.Mutex
	forecaster *gp.Forecaster
}

const (
	// After lateShare of its steps, stopping a run saves too little to be worth the loss of its result.
	lateShare = 0.7
	// hopelessLead is in standard deviations of the forecast.
	hopelessLead = -1.5
	// minWholeCurves must have been seen: with fewer, a warm-up or a late schedule misleads the forecast.
	minWholeCurves = 4
)

func newPruner(s *space.Space) *pruner {
	e := newEncoding(s)
	return &pruner{encoding: e, forecaster: gp.NewForecaster(e.unordered(), e.regions())}
}

func (p *pruner) locate(config param.Values, curve Curve) gp.Curve {
	return gp.Curve{Point: p.encoding.locate(config), Steps: curve.Steps, Losses: curve.Losses, Ended: curve.Ended}
}

// TellCurve leaves out a config that diverged. It would make its neighbours look bad, and the best rate is often
// just below one that diverges.
func (p *pruner) TellCurve(config param.Values, curve Curve) {
	if !math.IsInf(curve.Losses[len(curve.Losses)-1], 1) {
		p.observe(config, curve)
	}
}

func (p *pruner) observe(config param.Values, curve Curve) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.forecaster.Observe(p.locate(config, curve))
}

func (p *pruner) GoesOn(config param.Values, curve Curve) bool {
	return p.mayReach(hopelessLead, config, curve)
}

// mayReach reports whether a config's lead is above some number, or there is too little to tell by.
func (p *pruner) mayReach(lead float64, config param.Values, curve Curve) bool {
	outlook, ok := p.forecast(config, curve)
	return !ok || outlook.Results < minWholeCurves || outlook.Lead > lead
}

// forecast reports false if it is too early or too late to stop the run.
func (p *pruner) forecast(config param.Values, curve Curve) (gp.Outlook, bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	outlook, ok := p.forecaster.Forecast(p.locate(config, curve))
	return outlook, ok && outlook.Share <= lateShare
}
