package mlflow

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/sweep/sweep/internal/record"
)

// A point is one logged value. Its time is in Unix milliseconds.
type point struct {
	step  int64
	time  int64
	value float64
}

func byStep(p point, step int64) int { return cmp.Compare(p.step, step) }

// byRecency is MLflow's order among the values for one step.
func byRecency(a, b point) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.value, b.value))
}

// A metric is the points of one key of one MLflow run, with one for each step. In whatever order they arrive,
// the last is the one that MLflow calls the latest: that of the highest step, and then of the latest time.
type metric struct {
	points []point // by step
	// numbered is set once a point has a step other than 0. Until then the script is taken to give no steps,
	// and the points are counted in the order of their times.
	numbered bool
}

// A change is what one request did to a metric.
type change struct {
	key    string
	points []point // new or replaced, by step
	// goesBack is set if some of them lie before a step that the metric had already.
	goesBack bool
	// replaces is set if they are all its points, and the earlier ones are void.
	replaces bool
}

// add takes in logged points.
func (m *metric) add(key string, logged []wirePoint) change {
	c := change{key: key}
	var lastStep int64 = math.MinInt64
	if len(m.points) > 0 {
		lastStep = m.last().step
	}
	var steps []int64
	for _, w := range logged {
		p := point{step: int64(w.Step), time: w.Timestamp.orNow(), value: float64(*w.Value)}
		if !m.numbered && w.ModelID != "" && m.hasCounted(p) {
			continue // log_model reads points back and logs them again, to link them to the model
		}
		if !m.numbered && p.step != 0 {
			c.replaces = m.stopCounting()
		}
		if m.numbered {
			steps = append(steps, m.put(p)...)
		} else {
			steps = append(steps, m.count(p)...)
		}
	}
	if c.replaces {
		c.points = m.points
		return c
	}
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		c.points = append(c.points, m.page(step, 1)[0])
	}
	c.goesBack = len(c.points) > 0 && c.points[0].step < lastStep
	return c
}

func (m *metric) last() point { return m.points[len(m.points)-1] }

// page returns up to n points, from a step on.
func (m *metric) page(from int64, n int) []point {
	first, _ := slices.BinarySearchFunc(m.points, from, byStep)
	return m.points[first:min(first+n, len(m.points))]
}

// put stores a numbered point, unless its step has a more recent one. It returns the steps that changed.
func (m *metric) put(p point) []int64 {
	i, taken := slices.BinarySearchFunc(m.points, p.step, byStep)
	switch {
	case !taken:
		m.points = slices.Insert(m.points, i, p)
	case byRecency(p, m.points[i]) > 0:
		m.points[i] = p
	default:
		return nil
	}
	return []int64{p.step}
}

// countedUpTo returns how many of the counted points are not later than a time.
func (m *metric) countedUpTo(time int64) int {
	return sort.Search(len(m.points), func(i int) bool { return m.points[i].time > time })
}

// count stores a point without a step. It returns the steps that changed.
func (m *metric) count(p point) []int64 {
	place := m.countedUpTo(p.time)
	m.points = slices.Insert(m.points, place, p)
	var steps []int64
	for i := place; i < len(m.points); i++ {
		m.points[i].step = int64(i)
		steps = append(steps, int64(i))
	}
	return steps
}

func (m *metric) hasCounted(p point) bool {
	sameTime := m.points[m.countedUpTo(p.time-1):m.countedUpTo(p.time)]
	return slices.ContainsFunc(sameTime, func(known point) bool { return byRecency(known, p) == 0 })
}

// stopCounting puts the counted points back at step 0, where one remains. It reports whether there were several.
func (m *metric) stopCounting() bool {
	m.numbered = true
	if len(m.points) < 2 {
		return false
	}
	latest := slices.MaxFunc(m.points, byRecency)
	latest.step = 0
	m.points = []point{latest}
	return true
}

// countedLine is the line of a stored series whose steps are our count.
const countedLine = "logged without steps"

func (m *metric) provenance() record.Provenance {
	if m.numbered {
		return record.Provenance{Source: record.MLflow}
	}
	return record.Provenance{Source: record.MLflow, Line: countedLine}
}

const millisecondsPerSecond = 1000

// appendPoints adds points to a series, with their steps moved by an offset.
func appendPoints(series *record.Series, points []point, offset int64) {
	for _, p := range points {
		series.Steps = append(series.Steps, p.step+offset)
		series.Values = append(series.Values, p.value)
		series.Times = append(series.Times, float64(p.time)/millisecondsPerSecond)
	}
}

// pointsOf reverses appendPoints. An unknown time becomes 0.
func pointsOf(series record.Series) []point {
	points := make([]point, len(series.Steps))
	for i, seconds := range series.TimesOrUnknown() {
		points[i] = point{step: series.Steps[i], value: series.Values[i]}
		if !math.IsNaN(seconds) {
			points[i].time = int64(math.Round(seconds * millisecondsPerSecond))
		}
	}
	return points
}
