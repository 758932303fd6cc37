// Package curves holds the points of a source whose series may have to be renamed as more of them turn up.
package curves

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
)

// A Curve is all the points of one series so far, whatever its name will be.
type Curve struct {
	record.Provenance
	steps         []int64
	values, times []float64
}

// Add appends a point, unless it only repeats the last.
func (c *Curve) Add(step int64, value, time float64) {
	if last := c.Len() - 1; last >= 0 && c.steps[last] == step && c.values[last] == value {
		return
	}
	c.steps = append(c.steps, step)
	c.values = append(c.values, value)
	c.times = append(c.times, time)
}

// Len returns the number of points.
func (c *Curve) Len() int { return len(c.steps) }

// Distrust sets the curve's doubt. The first reason is kept.
func (c *Curve) Distrust(reason string) { c.Doubt = cmp.Or(c.Doubt, reason) }

// IsCounter tells whether a logged name is that of a position in the training, and not of a measurement.
func IsCounter(name string) bool {
	switch strings.ToLower(path.Base(name)) {
	case "epoch", "step", "global_step":
		return true
	}
	return false
}

// Names gives each curve the name under which it is reported.
type Names map[string]*Curve

// Set names a curve. If the name is taken, the curve that has it becomes doubtful.
func (n Names) Set(name string, curve *Curve) {
	if holder, taken := n[name]; taken {
		holder.Distrust("two different series are both named " + name)
		return
	}
	n[name] = curve
}

// A Reporter remembers what has been reported. The zero value is ready.
type Reporter struct {
	reported map[string]report
}

type report struct {
	curve  *Curve
	points int
	doubt  string
}

// Changes returns the series that bring a sink up to date: new points and doubts, and the removal of former names.
func (r *Reporter) Changes(names Names) []record.Series {
	if r.reported == nil {
		r.reported = map[string]report{}
	}
	var changes []record.Series
	for _, name := range slices.Sorted(maps.Keys(r.reported)) {
		if names[name] == nil {
			provenance := record.Provenance{Source: r.reported[name].curve.Source}
			changes = append(changes, record.Series{Name: name, Replaces: true, Provenance: provenance})
			delete(r.reported, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		curve := names[name]
		before, known := r.reported[name]
		now := report{curve: curve, points: curve.Len(), doubt: curve.Doubt}
		if now == before {
			continue
		}
		r.reported[name] = now
		replaces := known && before.curve != curve
		first := before.points
		if replaces {
			first = 0
		}
		changes = append(changes, record.Series{
			Name:       name,
			Steps:      slices.Clone(curve.steps[first:]),
			Values:     slices.Clone(curve.values[first:]),
			Times:      slices.Clone(curve.times[first:]),
			Replaces:   replaces,
			Provenance: curve.Provenance,
		})
	}
	return changes
}
