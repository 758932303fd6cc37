// Package scheduler decides when a run stops and when it goes on.
package scheduler

import (
	"iter"
	"slices"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// A Scheduler serves one problem. The sweep runs one cohort after another, each in rounds:
//
//	for round := 0; some run is unfinished; round++ {
//		run each until Pause(round), passing its points to Observe and its end to Ended
//		prune the Losers(round)
//	}
//
// Observe and Ended may be called from several goroutines.
type Scheduler interface {
	// Cohorts divides configs into those that run together.
	Cohorts(configs []*record.Config) iter.Seq[[]*record.Config]
	// Recall takes in the runs that ended before this start, so that a resumed sweep comes to the same verdicts.
	Recall(configs []*record.Config, history History) error
	// Pause returns the epoch after which runs pause in a round, or 0 if they run to their end.
	Pause(round int) int
	// Observe sees a run's points before they are recorded. If it prunes the config, it returns those that still count.
	Observe(config *record.Config, run *record.Run, series []record.Series) (kept []record.Series, pruned bool)
	// Ended tells of a run that has got its status.
	Ended(config *record.Config, run *record.Run)
	// Losers returns the configs to prune after a round, and those that are still being compared.
	Losers(contenders []*record.Config, round int) (losers, survivors []*record.Config)
	// Rule describes how runs are pruned. A run that was pruned under another rule must run again.
	Rule() string
}

// History reads one series of a run that has ended.
type History func(run *record.Run, metric string) (record.Series, error)

// A Problem is what a scheduler needs to know of the runs.
type Problem struct {
	Objective objective.Objective // as it was asked for
	// Reported names the series that runs are known to report.
	Reported []string
	// StateBytes gives the memory of a paused run. It is nil if runs cannot pause.
	StateBytes func(param.Values) int
	// Epochs gives the length of a config's runs, if they can pause.
	Epochs func(param.Values) int
}

// New returns the scheduler for a sweep's [prune] table, which may be nil.
func New(prune *sweepfile.Prune, problem Problem) Scheduler {
	switch {
	case prune == nil:
		return none{}
	case problem.StateBytes != nil:
		return newSynchronous(halving(*prune), problem)
	}
	return newAsynchronous(halving(*prune), problem)
}

// none lets every run go on to its end.
type none struct{ oneRound }

func (none) Recall([]*record.Config, History) error { return nil }
func (none) Ended(*record.Config, *record.Run)      {}
func (none) Rule() string                           { return "" }

func (none) Observe(_ *record.Config, _ *record.Run, series []record.Series) ([]record.Series, bool) {
	return series, false
}

// oneRound is the part of a Scheduler whose runs never pause.
type oneRound struct{}

func (oneRound) Cohorts(configs []*record.Config) iter.Seq[[]*record.Config] {
	return slices.Values([][]*record.Config{configs})
}

func (oneRound) Pause(int) int { return 0 }

func (oneRound) Losers([]*record.Config, int) (losers, survivors []*record.Config) { return nil, nil }
