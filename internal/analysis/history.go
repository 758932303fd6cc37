package analysis

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Window is a part of an x axis. The zero value is all of it.
type Window struct{ From, To float64 }

// IsWhole reports whether the window leaves nothing out.
func (w Window) IsWhole() bool { return !(w.From < w.To) }

// Holds reports whether x lies in the window.
func (w Window) Holds(x float64) bool { return w.IsWhole() || w.From <= x && x <= w.To }

// A View says how curves are looked at.
type View struct {
	Window    Window
	ByTime    bool    // x is the seconds since the run started, and not the step
	Smoothing float64 // from 0 to below 1: the weight of the past in a moving average
	Stretches int     // the most that a long curve is divided into; each keeps its extremes
}

// A Moment is a point with its place along the x axis.
type Moment struct {
	record.Point
	X float64
}

// A History is one metric of one run, as far as a view shows it.
type History struct {
	// Moments holds real points, with every spike. One that is not finite stands for a stretch without a finite value.
	Moments []Moment
	Broken  []Moment // the first NaN or infinity of each stretch that has one
	Smooth  []Moment // nil without smoothing
}

// HistoryOf reads a history, in a time that hardly grows with its length. By time, it is empty if none was recorded.
func HistoryOf(ctx context.Context, r *database.Reader, run *database.Run, metric string, v View) (History, error) {
	h := historyReader{reader: r, run: run, metric: metric, view: v}
	digests, err := h.read(ctx)
	if err != nil {
		return History{}, err
	}
	var history History
	for i := range digests {
		d := &digests[i]
		for _, p := range d.Landmarks(i == 0 || d.Finite == 0, i == len(digests)-1) {
			history.Moments = append(history.Moments, h.moment(d, p))
		}
		if d.IsBroken() {
			history.Broken = append(history.Broken, h.moment(d, d.Broken))
		}
	}
	if v.Smoothing > 0 {
		history.Smooth = h.smooth(digests)
	}
	return history, nil
}

type historyReader struct {
	reader *database.Reader
	run    *database.Run
	metric string
	view   View
	start  float64 // the Unix time at which x is 0
}

func (h *historyReader) outline(ctx context.Context, steps database.StepRange) ([]database.Digest, error) {
	return h.reader.Outline(ctx, h.run.ID, h.metric, steps, h.view.Stretches)
}

func (h *historyReader) read(ctx context.Context) ([]database.Digest, error) {
	if h.view.ByTime {
		return h.readByTime(ctx)
	}
	if h.view.Window.IsWhole() {
		return h.outline(ctx, database.AllSteps)
	}
	const furthest = 1 << 62
	stepAt := func(x float64) int64 { return int64(min(max(x, -furthest), furthest)) }
	window := h.view.Window
	return h.withNeighbours(ctx, database.StepRange{
		From: stepAt(math.Ceil(window.From)),
		To:   stepAt(math.Floor(window.To)),
	})
}

// withNeighbours lets a line go on to the edges of the picture.
func (h *historyReader) withNeighbours(ctx context.Context, steps database.StepRange) ([]database.Digest, error) {
	digests, err := h.outline(ctx, steps)
	if err != nil {
		return nil, err
	}
	neighbours, err := h.reader.Neighbours(ctx, h.run.ID, h.metric, steps)
	for _, neighbour := range neighbours {
		if neighbour.First.Step < steps.From {
			digests = slices.Insert(digests, 0, neighbour)
		} else {
			digests = append(digests, neighbour)
		}
	}
	return digests, err
}

// readByTime closes in on the window's steps: each outline tells them more exactly than the one before.
func (h *historyReader) readByTime(ctx context.Context) ([]database.Digest, error) {
	lacksTime := func(d database.Digest) bool { return math.IsNaN(d.Began) || math.IsNaN(d.Ended) }
	digests, err := h.outline(ctx, database.AllSteps)
	digests = slices.DeleteFunc(digests, lacksTime)
	if err != nil || len(digests) == 0 {
		return nil, err
	}
	h.start = digests[0].Began
	if started, err := time.Parse(time.RFC3339Nano, h.run.Text("started_at")); err == nil {
		h.start = min(h.start, record.UnixSeconds(started)) // a run that resumed has points from before its start
	}
	const mostRounds = 4
	for round := 0; round < mostRounds && !h.view.Window.IsWhole(); round++ {
		near := h.aroundWindow(digests)
		if 2*len(near) > len(digests) {
			return near, nil
		}
		digests, err = h.outline(ctx, database.StepRange{From: near[0].First.Step, To: near[len(near)-1].Last.Step})
		digests = slices.DeleteFunc(digests, lacksTime)
		if err != nil || len(digests) == 0 {
			return nil, err
		}
	}
	return digests, nil
}

// aroundWindow returns the digests that reach into the window of time, and one more on each side.
func (h *historyReader) aroundWindow(digests []database.Digest) []database.Digest {
	first := 0
	for first+1 < len(digests) && digests[first+1].Ended-h.start < h.view.Window.From {
		first++
	}
	last := len(digests) - 1
	for last > first && digests[last-1].Began-h.start > h.view.Window.To {
		last--
	}
	return digests[first : last+1]
}

// moment places one of a digest's points. Its time is estimated from those of the digest's ends.
func (h *historyReader) moment(d *database.Digest, p record.Point) Moment {
	if !h.view.ByTime {
		return Moment{Point: p, X: float64(p.Step)}
	}
	share := (float64(p.Step) - float64(d.First.Step)) / max(float64(d.Last.Step)-float64(d.First.Step), 1)
	return Moment{Point: p, X: d.Began - h.start + share*(d.Ended-d.Began)}
}

// smooth returns the exponential moving average of the stretches' means, without the bias towards 0 at its start.
func (h *historyReader) smooth(digests []database.Digest) []Moment {
	var moments []Moment
	var average, weight float64
	for i := range digests {
		d := &digests[i]
		if d.Finite == 0 {
			continue
		}
		weight = h.view.Smoothing*weight + 1
		average = (1-1/weight)*average + d.Mean/weight
		if scalar.Finite(average) {
			middle := d.First.Step + (d.Last.Step-d.First.Step)/2
			moments = append(moments, h.moment(d, record.Point{Step: middle, Value: average}))
		}
	}
	return moments
}
