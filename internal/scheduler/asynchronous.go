package scheduler

import (
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// asynchronous prunes as reports come, for runs that cannot pause. At each rung a config is judged by those that got
// there before it. The first of its seeds to get there decides for all.
type asynchronous struct {
	oneRound
	rule rule

	mutex     sync.Mutex
	objective objective.Objective
	// resolved is set once it is known which series is the metric. Until then all are followed, and none is judged.
	resolved bool
	reported []string

	runs   []*followedRun // in the order of their first points; those that have ended go once it is resolved
	judge  judge
	source record.Source // of the values that the judge has
	// The metric is judged as soon as it arrives only if it is known to come once a step:
	// some step of it has been seen to end, and none has been reported twice.
	stepEnded, stepRepeated bool
}

type followedRun struct {
	config *record.Config
	run    *record.Run
	curves map[string]*curve
	ended  bool
}

func newAsynchronous(rule rule, problem Problem) *asynchronous {
	s := &asynchronous{
		rule:      rule,
		objective: problem.Objective,
		reported:  slices.Clone(problem.Reported),
		judge:     rule.newJudge(),
	}
	if objective.Choose(s.objective.Metric, s.reported).Final {
		s.resolve()
	}
	return s
}

func (s *asynchronous) Rule() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.rule.describe(s.objective.Resolve(s.reported))
}

// resolve fixes the metric, and enters what the runs so far have reported of it.
func (s *asynchronous) resolve() {
	s.objective = s.objective.Resolve(s.reported)
	s.resolved = true
	for _, f := range s.runs {
		s.enterAll(f)
	}
	s.runs = slices.DeleteFunc(s.runs, func(f *followedRun) bool { return f.ended })
}

// enterAll enters a run's rungs without judging it, and then its end.
func (s *asynchronous) enterAll(f *followedRun) {
	length := 0
	if c := f.curves[s.objective.Metric]; c != nil {
		length = c.Points()
		for rung, stats := range c.atRungs {
			s.enter(f.config, rung, stats)
		}
	}
	if f.ended {
		s.judge.end(f.config, f.run.Status, length)
	}
}

func (s *asynchronous) Recall(configs []*record.Config, history History) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	hasCompleted := func(config *record.Config) bool { return config.Has(record.Completed) }
	if !s.resolved && slices.ContainsFunc(configs, hasCompleted) {
		s.resolve()
	}
	if !s.resolved {
		return nil // no run has completed, so none has set a bar
	}
	metric := s.objective.Metric
	return recallCurves(s.rule, configs, history, metric, func(config *record.Config, run *record.Run, c *curve) {
		s.enterAll(&followedRun{config: config, run: run, curves: map[string]*curve{metric: c}, ended: true})
	})
}

func (s *asynchronous) follow(config *record.Config, run *record.Run) *followedRun {
	for _, f := range slices.Backward(s.runs) {
		if f.run == run {
			return f
		}
	}
	f := &followedRun{config: config, run: run, curves: map[string]*curve{}}
	s.runs = append(s.runs, f)
	return f
}

func (s *asynchronous) Observe(config *record.Config, run *record.Run, all []record.Series) ([]record.Series, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f := s.follow(config, run)
	s.noteNames(f, all)
	for _, series := range all {
		if s.resolved && series.Name != s.objective.Metric {
			continue
		}
		if step, pruned := s.advance(f, series); pruned {
			return upTo(all, step), true
		}
	}
	return all, false
}

// noteNames resolves the metric as soon as no later series could change it.
func (s *asynchronous) noteNames(f *followedRun, all []record.Series) {
	if s.resolved {
		return
	}
	known := len(s.reported)
	for _, series := range all {
		if f.curves[series.Name] == nil && !slices.Contains(s.reported, series.Name) {
			s.reported = append(s.reported, series.Name)
		}
	}
	if len(s.reported) > known && objective.Choose(s.objective.Metric, s.reported).Final {
		s.resolve()
	}
}

// advance adds a series' points to its curve. If that prunes the config, it returns the step of the rung.
func (s *asynchronous) advance(f *followedRun, series record.Series) (step int64, pruned bool) {
	c := f.curves[series.Name]
	if c == nil || series.Replaces {
		c = newCurve(s.rule, series.Name)
		f.curves[series.Name] = c
	}
	c.Describe(series)
	for i, step := range series.Steps {
		isNext := step > c.LastStep()
		if c.Points() > 0 {
			s.stepEnded = s.stepEnded || isNext
			s.stepRepeated = s.stepRepeated || step == c.LastStep()
		}
		if c.atRung() && isNext && !s.passes(f, c) { // the rung's step is over
			return c.LastStep(), true
		}
		c.AddPoint(record.Point{Step: step, Value: series.Values[i]})
		if c.atRung() && s.stepEnded && !s.stepRepeated && !s.passes(f, c) {
			return step, true
		}
	}
	return 0, false
}

// passes notes the rung that the curve is at, and reports whether the run goes on.
func (s *asynchronous) passes(f *followedRun, c *curve) bool {
	rung := len(c.atRungs)
	c.noteRung()
	stats := c.atRungs[rung]
	if !s.resolved || stats.Doubt != "" {
		return true
	}
	return s.enter(f.config, rung, stats)
}

// enter reports whether a config goes on from a rung. Only the best source's values are compared: a printed value may
// arrive ahead of the logged one that replaces it, and may be rounded, scaled or counted otherwise.
func (s *asynchronous) enter(config *record.Config, rung int, stats record.Stats) bool {
	if s.source.Outranks(stats.Source) {
		return true
	}
	if stats.Source.Outranks(s.source) {
		s.source = stats.Source
		s.judge = s.rule.newJudge()
	}
	return s.judge.enter(config, rung, s.objective.Loss(s.objective.Score(stats)))
}

func upTo(all []record.Series, step int64) []record.Series {
	var kept []record.Series
	for _, series := range all {
		if series := series.UpTo(step); len(series.Steps) > 0 || series.Replaces {
			kept = append(kept, series)
		}
	}
	return kept
}

func (s *asynchronous) Ended(config *record.Config, run *record.Run) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f := s.follow(config, run)
	f.ended = true
	for _, c := range f.curves {
		s.stepEnded = true
		if c.atRung() {
			c.noteRung()
		}
	}
	switch {
	case s.resolved:
		s.enterAll(f)
		s.runs = slices.DeleteFunc(s.runs, func(other *followedRun) bool { return other == f })
	case run.Status == record.Completed:
		s.resolve()
	}
}
