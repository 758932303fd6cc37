package engine

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A meter counts what one problem has spent of its share of the budget.
type meter struct {
	budget sweepfile.Budget

	// counted holds the steps of the configs that the search has been told of, and of runs that the file no longer
	// describes. A resumed search is told of the others one by one, so that it plans as it did the first time.
	counted        int64
	uncounted      int64
	earlier        map[*record.Config]int64 // the steps of each uncounted config
	longest        int64                    // the steps of the longest completed config among the counted
	longestEarlier int64                    // and among those of earlier starts
	wasSpent       bool                     // by earlier starts, so that not even their configs go on

	// Runs read these as they report.
	hasResult atomic.Bool  // a counted config has completed
	configs   atomic.Int64 // how many the plan had when the latest one started

	earlierTime time.Duration
	began       time.Time // zero until the problem's turn
}

// newMeter gives a problem an equal share of the budget.
func newMeter(budget sweepfile.Budget, problems int) *meter {
	n := int64(problems)
	if budget.Steps > 0 {
		budget.Steps = max(budget.Steps/n, 1)
	}
	if budget.Time > 0 {
		budget.Time = max(budget.Time/time.Duration(n), 1)
	}
	return &meter{budget: budget, earlier: map[*record.Config]int64{}}
}

func isCompleted(config *record.Config) bool {
	return !slices.ContainsFunc(config.Runs, func(run *record.Run) bool { return run.Status != record.Completed })
}

// recall adds the runs of a config that ended in an earlier start.
func (m *meter) recall(config *record.Config, steps int64) {
	m.earlier[config] = steps
	m.uncounted += steps
	if isCompleted(config) {
		m.longestEarlier = max(m.longestEarlier, steps)
	}
}

// isSpent is like !allows, but knows the earlier starts' lengths before the search has been told of them.
func (m *meter) isSpent() bool {
	left := m.budget.Steps - m.counted - m.uncounted
	return !m.allows(0, nil) || m.budget.Steps > 0 && left < m.longestEarlier
}

// count adds a finished config.
func (m *meter) count(config *record.Config, steps int64) {
	m.uncounted -= m.earlier[config]
	delete(m.earlier, config)
	m.counted += steps
	if isCompleted(config) {
		m.longest = max(m.longest, steps)
		m.hasResult.Store(true)
	}
}

// room returns how many more configs could train to their end once so many steps are spent. While their length is
// unknown, it is the number given, as long as any step is left.
func (m *meter) room(spent int64, ifUnknown int) int {
	switch left := m.budget.Steps - spent; {
	case m.budget.Steps == 0:
		return math.MaxInt
	case left <= 0:
		return 0
	case m.longest == 0:
		return ifUnknown
	default:
		return int(left / m.longest)
	}
}

// allows reports whether a config may start beside those under way. The batch holds those that it starts with.
func (m *meter) allows(underWay int, batch []*record.Config) bool {
	spent := m.counted + m.uncounted
	for _, config := range batch {
		spent -= m.earlier[config]
	}
	return !m.wasSpent && m.room(spent, math.MaxInt) > underWay && !m.isOutOfTime()
}

func (m *meter) timeSpent() time.Duration {
	if m.began.IsZero() {
		return m.earlierTime
	}
	return m.earlierTime + time.Since(m.began)
}

// isOutOfTime is false until something has been spent, so that even the shortest budget gets a result.
func (m *meter) isOutOfTime() bool {
	// The runs' records lack the moments before the first run and after the last, so a start that used up the time
	// leaves a little of it.
	const unrecorded = 200 * time.Millisecond
	if m.budget.Time == 0 || m.counted+m.uncounted == 0 {
		return false
	}
	return m.timeSpent() >= m.budget.Time || m.earlierTime > 0 && m.earlierTime >= m.budget.Time-unrecorded
}

// shareSpent is that of whichever limit is nearer.
func (m *meter) shareSpent() float64 {
	share := 0.0
	if m.budget.Steps > 0 {
		share = float64(m.counted+m.uncounted) / float64(m.budget.Steps)
	}
	if m.budget.Time > 0 {
		share = max(share, m.timeSpent().Seconds()/m.budget.Time.Seconds())
	}
	return share
}

// String says what has been spent of the limits.
func (m *meter) String() string {
	steps := words.Number(m.counted+m.uncounted) + " of " + words.Number(m.budget.Steps) + " steps"
	clock := fmt.Sprintf("%s of %s", m.timeSpent().Round(time.Second/10), m.budget.Time)
	switch {
	case m.budget.Time == 0:
		return steps
	case m.budget.Steps == 0:
		return clock
	}
	return steps + " and " + clock
}
