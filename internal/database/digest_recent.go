package database

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// recentPoints are the end of a long series, kept so that its digests need not read them back.
type recentPoints struct {
	points []timedPoint // in order; all that the series has from a step on, or none
	from   int64        // that step
}

type timedPoint struct {
	record.Point
	time float64
}

// add takes a report that has no step below the series' last. One that goes back within itself ends the keeping.
func (r *recentPoints) add(report record.Series) {
	if len(r.points) == 0 {
		r.from = report.Steps[0]
	}
	for i, step := range report.Steps {
		p := timedPoint{Point: record.Point{Step: step, Value: report.Values[i]}, time: math.NaN()}
		if report.Times != nil {
			p.time = report.Times[i]
		}
		switch last := len(r.points) - 1; {
		case last < 0 || step > r.points[last].Step:
			r.points = append(r.points, p)
		case step == r.points[last].Step:
			r.points[last] = p
		default:
			r.points = nil
			return
		}
	}
}

// dropBefore keeps the memory for later points.
func (r *recentPoints) dropBefore(step int64) {
	dropped := 0
	for dropped < len(r.points) && r.points[dropped].Step < step {
		dropped++
	}
	r.points = slices.Delete(r.points, 0, dropped)
	r.from = max(r.from, step)
}

// holdsAllFrom reports whether none of the series' points from a step on is missing.
func (r *recentPoints) holdsAllFrom(step int64) bool { return len(r.points) > 0 && r.from <= step }

// finestDigests sums up the points of a whole chunk.
func finestDigests(chunk []timedPoint) []Digest {
	digests := make([]Digest, 0, details[0])
	for group := range slices.Chunk(chunk, chunkRows/details[0]) {
		sum := DigestOf(group[0].Point, group[0].time)
		for _, p := range group[1:] {
			next := DigestOf(p.Point, p.time)
			sum.Extend(&next)
		}
		digests = append(digests, sum)
	}
	return digests
}
