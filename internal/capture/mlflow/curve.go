package mlflow

import (
	"slices"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/record"
)

// A curve is the one series that all MLflow runs of a program make of a metric.
type curve struct {
	name   string
	runs   map[string]*run // all of the program's
	phases []*phase        // in the order of their first points

	reported layout
	// putOff counts the points since the reported series went out of date.
	putOff int
}

// A phase is one MLflow run's part of a curve.
type phase struct {
	run    *run
	metric *metric
	// first and last are the earliest and latest times of its points.
	first, last int64
	// fold and rank are the numbers by which the run says which of several it is, or "".
	fold, rank string
	settled    bool // they were read after the run had ended
}

func (ph *phase) readRoles() {
	params, _ := toStored(ph.run.params, nil)
	ph.fold = curves.Fold.Of(ph.run.tags[runNameTag], params)
	ph.rank = curves.Rank.Of(ph.run.tags[runNameTag], params)
}

// A layout says how the phases make up the series.
type layout struct {
	phases     []*phase
	offsets    []int64 // added to each one's steps
	provenance record.Provenance
}

// Reporting a whole series again takes time in proportion to its length. So above shortCurve points, that waits
// until one in every rewriteShare is new, or until an MLflow run or the program ends.
const (
	shortCurve   = 1000
	rewriteShare = 16
)

// update returns the reports that follow from a change to a run's metric.
func (c *curve) update(r *run, changed change) []record.Series {
	ph := c.phaseOf(r, changed.points[0].time)
	for _, p := range changed.points {
		ph.first = min(ph.first, p.time)
		ph.last = max(ph.last, p.time)
	}
	now := c.layOut()
	place := slices.Index(now.phases, ph)
	isShort := now.length() <= shortCurve
	switch {
	case place < 0:
		return c.reportIfChanged(now)
	case c.putOff > 0, changed.replaces, changed.goesBack && isShort:
	case place == len(now.phases)-1 && c.reported.isStartOf(now, len(changed.points)):
		c.reported = now
		series := record.Series{Name: c.name, Provenance: now.provenance}
		appendPoints(&series, changed.points, now.offsets[place])
		return []record.Series{series}
	}
	c.putOff += len(changed.points)
	if !isShort && c.putOff*rewriteShare < now.length() {
		return nil
	}
	return c.rewrite(now)
}

func (c *curve) phaseOf(r *run, time int64) *phase {
	for _, ph := range slices.Backward(c.phases) {
		if ph.run == r {
			return ph
		}
	}
	ph := &phase{run: r, metric: r.metrics[c.name], first: time, last: time}
	c.phases = append(c.phases, ph)
	if len(c.phases) > 1 {
		c.phases[len(c.phases)-2].readRoles()
		ph.readRoles()
	}
	return ph
}

// settle returns the reports that bring the series fully up to date.
func (c *curve) settle() []record.Series {
	if len(c.phases) > 1 {
		for _, ph := range c.phases {
			if !ph.settled {
				ph.readRoles() // a parameter may have come after the points
				ph.settled = !ph.run.isOpen()
			}
		}
	}
	now := c.layOut()
	if c.putOff > 0 {
		return c.rewrite(now)
	}
	return c.reportIfChanged(now)
}

func (c *curve) reportIfChanged(now layout) []record.Series {
	was := c.reported
	if !slices.Equal(was.phases, now.phases) || !slices.Equal(was.offsets, now.offsets) {
		return c.rewrite(now)
	}
	if was.provenance.Doubt == now.provenance.Doubt && slices.Equal(was.provenance.Folds, now.provenance.Folds) {
		return nil
	}
	return c.rewrite(now)
}

func (c *curve) rewrite(now layout) []record.Series {
	series := record.Series{Name: c.name, Replaces: true, Provenance: now.provenance}
	for i, ph := range now.phases {
		appendPoints(&series, ph.metric.points, now.offsets[i])
	}
	c.reported = now
	c.putOff = 0
	return []record.Series{series}
}

func (l layout) length() int {
	n := 0
	for _, ph := range l.phases {
		n += len(ph.metric.points)
	}
	return n
}

// isStartOf reports whether a later layout leaves all points of this one where they are. It may have one further
// phase, if the new points are all that this has.
func (l layout) isStartOf(later layout, newPoints int) bool {
	n := len(l.phases)
	addsPhase := len(later.phases) == n+1 && len(later.phases[n].metric.points) == newPoints
	if len(later.phases) != n && !addsPhase {
		return false
	}
	return slices.Equal(l.phases, later.phases[:n]) && slices.Equal(l.offsets, later.offsets[:n])
}
