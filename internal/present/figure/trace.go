package figure

import (
	"math"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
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

	stretches []database.Digest // whose steps count updates from 1; all but the last have equally many
	updates   int64
	ended     bool
}

// Add takes the next update's number. The first that is not finite ends the trace.
func (t *Trace) Add(value float64) {
	if t.ended || !scalar.Finite(value) {
		t.ended = true
		return
	}
	t.updates++
	update := database.DigestOf(record.Point{Step: t.updates, Value: value}, math.NaN())
	last := len(t.stretches) - 1
	if last >= 0 && t.stretches[last].Finite < t.stretches[0].Finite {
		t.stretches[last].Extend(&update)
		return
	}
	if len(t.stretches) == maxStretches {
		t.stretches = joinPairs(t.stretches)
	}
	t.stretches = append(t.stretches, update)
}

func joinPairs(stretches []database.Digest) []database.Digest {
	return database.Condense(stretches, (len(stretches)+1)/2)
}

// visibleStretches returns every update of a short trace, and at most maxPoints stretches of a long one.
func (t *Trace) visibleStretches() []database.Digest {
	stretches := t.stretches
	for len(stretches) > maxPoints && stretches[0].Finite > 1 {
		stretches = joinPairs(stretches)
	}
	return stretches
}

// line has each stretch's mean in its middle, and a band for its range. It starts at the first update's own number,
// since a long run may do most of its learning within one stretch.
func (t *Trace) line(updatesPerUnit float64) line {
	l := line{name: t.Name, detail: t.Name, run: t.Run, marked: len(t.stretches) == 1}
	stretches := t.visibleStretches()
	if first := stretches[0]; first.Finite > 1 {
		stretches = append([]database.Digest{database.DigestOf(first.First, math.NaN())}, stretches...)
	}
	for _, s := range stretches {
		middle := float64(s.First.Step+s.Last.Step) / 2
		l.points = append(l.points, point{x: middle / updatesPerUnit, y: s.Mean})
		l.low = append(l.low, s.Low.Value)
		l.high = append(l.high, s.High.Value)
	}
	return l
}
