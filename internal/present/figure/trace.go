package figure

import (
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
)

// maxStretches is the most updates that are drawn one by one. It is even, so that stretches merge in pairs.
const maxStretches = 2000

// A Trace collects one number for each update of a run, in memory that does not grow with their count.
type Trace struct {
	Name            string
	Run             int64
	Diverged        bool
	UpdatesPerEpoch int

	first     float64
	stretches []stretch // all but the last have the same count
	ended     bool
}

// A stretch sums up consecutive updates.
type stretch struct {
	count     int
	mean      float64
	low, high float64
}

func (s stretch) join(next stretch) stretch {
	count := s.count + next.count
	nextShare := float64(next.count) / float64(count)
	return stretch{
		count: count,
		mean:  (1-nextShare)*s.mean + nextShare*next.mean,
		low:   min(s.low, next.low),
		high:  max(s.high, next.high),
	}
}

// Add takes the next update's number. The first that is not finite ends the trace.
func (t *Trace) Add(value float64) {
	if t.ended || !scalar.Finite(value) {
		t.ended = true
		return
	}
	update := stretch{count: 1, mean: value, low: value, high: value}
	last := len(t.stretches) - 1
	switch {
	case last < 0:
		t.first = value
	case t.stretches[last].count < t.stretches[0].count:
		t.stretches[last] = t.stretches[last].join(update)
		return
	case len(t.stretches) == maxStretches:
		t.stretches = joinPairs(t.stretches)
	}
	t.stretches = append(t.stretches, update)
}

func joinPairs(stretches []stretch) []stretch {
	var joined []stretch
	for pair := range slices.Chunk(stretches, 2) {
		if len(pair) == 2 {
			joined = append(joined, pair[0].join(pair[1]))
		} else {
			joined = append(joined, pair[0])
		}
	}
	return joined
}

// visibleStretches returns every update of a short trace, and at most maxPoints stretches of a long one.
func (t *Trace) visibleStretches() []stretch {
	stretches := t.stretches
	for len(stretches) > maxPoints && stretches[0].count > 1 {
		stretches = joinPairs(stretches)
	}
	return stretches
}

// line has each stretch's mean in its middle, and a band for its range. It starts at the first update's own number,
// since a long run may do most of its learning within one stretch.
func (t *Trace) line(updatesPerUnit float64) line {
	l := line{name: t.Name, detail: t.Name, run: t.Run, marked: len(t.stretches) == 1}
	add := func(update float64, s stretch) {
		l.points = append(l.points, point{x: update / updatesPerUnit, y: s.mean})
		l.low = append(l.low, s.low)
		l.high = append(l.high, s.high)
	}
	stretches := t.visibleStretches()
	if stretches[0].count > 1 {
		add(1, stretch{mean: t.first, low: t.first, high: t.first})
	}
	before := 0
	for _, s := range stretches {
		add(float64(before)+float64(1+s.count)/2, s)
		before += s.count
	}
	return l
}
