package wandb

import (
	"maps"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/record"
)

// curves joins what a program's wandb runs log under each name into one series.
type curves struct {
	sink    capture.Sink
	byName  map[string]*curve // nil for a name that is no curve
	changed map[string]*curve // since the last flush
	doubt   string            // about all of them
}

// A curve is one metric. Its steps always rise: where a count begins again or stands still, they go on from the last.
type curve struct {
	name   string
	phases []*phase
	// stale is set if the points that were reported are to be replaced.
	stale bool
	// interleaved is set if phases have reported in turns. Their points are put in order at the end.
	interleaved bool

	last       record.Series // the last point that was reported, if there is one
	provenance record.Provenance
}

// A phase is the part of a curve that comes from one wandb.init: a range of a column, or one value of the summary.
type phase struct {
	run     *clientRun
	session *session
	axis    string

	history    *history
	column     *column
	start, end int
	// shared is set if wandb's own step fell back, which it never does within one process.
	shared bool

	reported  int   // the index up to which the column has been reported
	firstStep int64 // as reported
	shift     int64 // from the axis to the steps
	folds     loggedFolds
}

func (cs *curves) find(name string) *curve {
	if cs.byName == nil {
		cs.byName = map[string]*curve{}
		cs.changed = map[string]*curve{}
	}
	c, known := cs.byName[name]
	if !known {
		if isCurve(name) {
			c = &curve{name: name}
		}
		cs.byName[name] = c
	}
	if c != nil {
		cs.changed[name] = c
	}
	return c
}

// extend takes the value that the latest row of a run has under a name.
func (cs *curves) extend(run *clientRun, name string) {
	c := cs.find(name)
	if c == nil {
		return
	}
	logged := run.history.columns[name]
	index := len(logged.values) - 1
	for i, p := range slices.Backward(c.phases) {
		if p.column == logged && p.session == run.session {
			p.end = index + 1
			p.shared = p.shared || p.step(stepKey, index) <= p.step(stepKey, index-1)
			c.interleaved = c.interleaved || i < len(c.phases)-1
			return
		}
	}
	c.phases = append(c.phases, &phase{
		run: run, session: run.session, axis: axisOf(run, name),
		history: &run.history, column: logged, start: index, end: index + 1, reported: index,
	})
}

// addValue takes a value of a run's summary, as a history of one row.
func (cs *curves) addValue(run *clientRun, name string, value float64) {
	c := cs.find(name)
	if c == nil {
		return
	}
	single := &history{}
	single.add(map[string]float64{name: value, timeKey: float64(time.Now().UnixMicro()) / 1e6})
	c.phases = append(c.phases, &phase{
		run: run, session: run.session, axis: stepKey,
		history: single, column: single.columns[name], end: 1,
	})
}

// noAxis is the axis of a name that is itself a step metric, and so has no points.
const noAxis = ""

func axisOf(run *clientRun, name string) string {
	if run.axes.isAxis[name] {
		return noAxis
	}
	return run.axes.of(name)
}

// checkAxes moves the curves to which a run has since given another step metric.
func (cs *curves) checkAxes(run *clientRun) {
	for name := range run.history.columns {
		c := cs.byName[name]
		if c == nil {
			continue
		}
		axis := axisOf(run, name)
		for _, p := range c.phases {
			if p.history == &run.history && p.axis != axis {
				c.stale = c.stale || axis == noAxis || p.axis == noAxis || !p.agrees(axis)
				p.axis = axis
				cs.changed[name] = c
			}
		}
	}
}

// flush reports what has changed.
func (cs *curves) flush() {
	var reports []record.Series
	for _, name := range slices.Sorted(maps.Keys(cs.changed)) {
		if series, ok := cs.changed[name].report(cs.doubt); ok {
			reports = append(reports, series)
		}
	}
	clear(cs.changed)
	if len(reports) > 0 {
		cs.sink.Report(reports...)
	}
}

// finish reports each curve as it stands now that every run's name and config are known.
func (cs *curves) finish() {
	for name, c := range cs.byName {
		if c != nil {
			c.orderPhases()
			cs.changed[name] = c
		}
	}
	cs.flush()
}

// report returns the curve's new points, or all of them if it is stale, and whether that is any news.
func (c *curve) report(doubt string) (record.Series, bool) {
	series := record.Series{Name: c.name, Replaces: c.stale && c.last.Steps != nil}
	if c.stale {
		c.stale = false
		c.last = record.Series{}
		for _, p := range c.phases {
			p.reported = p.start
			p.shift = 0
			p.folds = loggedFolds{}
		}
	}
	next := int64(0)
	if c.last.Steps != nil {
		next = c.last.Steps[0] + 1
	}
	for _, p := range c.phases {
		next = p.appendNew(&series, next)
	}

	earlier := c.provenance
	c.provenance = c.judge(doubt)
	if count := len(series.Steps); count > 0 {
		c.last = pointOf(series, count-1)
	} else if c.last.Steps != nil && !sameProvenance(earlier, c.provenance) {
		series = pointOf(c.last, 0) // to carry the new provenance
	}
	series.Provenance = c.provenance
	return series, len(series.Steps) > 0 || series.Replaces
}

func pointOf(series record.Series, i int) record.Series {
	return record.Series{
		Name:   series.Name,
		Steps:  []int64{series.Steps[i]},
		Values: []float64{series.Values[i]},
		Times:  []float64{series.Times[i]},
	}
}

func sameProvenance(a, b record.Provenance) bool {
	return a.Doubt == b.Doubt && slices.Equal(a.Folds, b.Folds)
}

// appendNew adds the points that have not been reported, at steps from next on. It returns the step after them.
func (p *phase) appendNew(series *record.Series, next int64) int64 {
	for ; p.reported < p.end && p.axis != noAxis; p.reported++ {
		onAxis := p.step(p.axis, p.reported)
		p.shift = max(p.shift, next-onAxis)
		step := onAxis + p.shift
		if p.reported == p.start {
			p.firstStep = step
		}
		p.folds.note(p.history, p.column.rows[p.reported], step)
		series.Steps = append(series.Steps, step)
		series.Values = append(series.Values, p.column.values[p.reported])
		series.Times = append(series.Times, p.time(p.reported))
		next = step + 1
	}
	return next
}

// agrees reports whether another axis gives the reported points the same steps.
func (p *phase) agrees(axis string) bool {
	for i := p.start; i < p.reported; i++ {
		if p.step(axis, i) != p.step(p.axis, i) {
			return false
		}
	}
	return true
}

func (p *phase) step(axis string, index int) int64 {
	return p.history.step(axis, p.column.rows[index])
}

func (p *phase) time(index int) float64 {
	seconds, _ := p.history.latest(timeKey, p.column.rows[index])
	return seconds
}
