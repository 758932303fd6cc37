package scheduler

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// A ladder is the judge of halving. It holds the loss of every config at each rung that it has reached.
type ladder struct {
	rule    halving
	rungs   [][]float64 // each sorted
	entries map[*record.Config]*entry
	lengths map[int]bool // of the completed runs, in reports
}

// An entry is one config's place on the ladder.
type entry struct {
	losses       []float64 // by rung
	completed    bool
	disqualified bool
}

func newLadder(rule halving) *ladder {
	return &ladder{rule: rule, entries: map[*record.Config]*entry{}, lengths: map[int]bool{}}
}

func entryOf(entries map[*record.Config]*entry, config *record.Config) *entry {
	if entries[config] == nil {
		entries[config] = &entry{}
	}
	return entries[config]
}

func (l *ladder) enter(config *record.Config, rung int, loss float64) bool {
	e := entryOf(l.entries, config)
	if rung != len(e.losses) || e.completed {
		return true
	}
	if rung == len(l.rungs) {
		l.rungs = append(l.rungs, nil)
	}
	rank, _ := slices.BinarySearch(l.rungs[rung], loss)
	l.rungs[rung] = slices.Insert(l.rungs[rung], rank, loss)
	e.losses = append(e.losses, loss)
	passes := rank < l.rule.survivors(len(l.rungs[rung]))
	if e.disqualified {
		l.makeWorst(e, rung)
	}
	// Where every run so far has ended, stopping one would save nothing and lose its result.
	isLastReport := len(l.lengths) == 1 && l.lengths[l.rule.rung(rung)]
	return passes || isLastReport
}

func (l *ladder) end(config *record.Config, status record.Status, length int) {
	e := entryOf(l.entries, config)
	switch status {
	case record.Completed:
		e.completed = true
		if length > 0 {
			l.lengths[length] = true
		}
	case record.Diverged, record.Failed: // the config cannot win, so it must not set the bar
		e.disqualified = true
		for rung := range e.losses {
			l.makeWorst(e, rung)
		}
	}
}

func (l *ladder) makeWorst(e *entry, rung int) {
	at, _ := slices.BinarySearch(l.rungs[rung], e.losses[rung])
	e.losses[rung] = math.Inf(1)
	l.rungs[rung] = append(slices.Delete(l.rungs[rung], at, at+1), math.Inf(1))
}
