package analysis_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

// historyIn records a loss of 2 at ten steps a second, with a spike and a NaN, and returns it as a view shows it.
func historyIn(t *testing.T, view analysis.View) analysis.History {
	lab := testkit.NewLab(t)
	db := lab.Open()
	sweep, err := db.Track("long", nil)
	testkit.Check(t, err)
	tracked, err := db.TrackRun(sweep, nil, nil)
	testkit.Check(t, err)
	series := record.Series{Name: "loss", Values: slices.Repeat([]float64{2}, 30_000)}
	for step := range series.Values {
		series.Steps = append(series.Steps, int64(step))
		series.Times = append(series.Times, 1e9+float64(step)/10)
	}
	series.Values[12_345] = 9.87
	series.Values[20_000] = math.NaN()
	testkit.Check(t, db.Write(record.Event{Run: tracked.ID, Series: []record.Series{series}}))
	r := lab.Reader()
	run, err := r.Run(t.Context(), tracked.ID)
	testkit.Check(t, err)
	view.Stretches = 100
	history, err := analysis.HistoryOf(t.Context(), r, run, "loss", view)
	testkit.Check(t, err)
	return history
}

func TestAHistoryKeepsItsSpikeAndItsNaN(t *testing.T) {
	history := historyIn(t, analysis.View{Smoothing: 0.9})
	spike := analysis.Moment{Point: record.Point{Step: 12_345, Value: 9.87}, X: 12_345}
	if !slices.Contains(history.Moments, spike) || len(history.Broken) != 1 || history.Broken[0].Step != 20_000 {
		t.Errorf("got %v", history)
	}
	for _, m := range history.Smooth {
		if math.Abs(m.Value-2) > 0.01 {
			t.Errorf("smoothed, it is %v", m)
		}
	}
}

func TestAZoomReachesSinglePointsAndTheEdges(t *testing.T) {
	for _, view := range []analysis.View{
		{Window: analysis.Window{From: 12_340.5, To: 12_350.5}},
		{Window: analysis.Window{From: 1234.05, To: 1235.05}, ByTime: true},
	} {
		var steps []int64
		for _, m := range historyIn(t, view).Moments {
			steps = append(steps, m.Step)
		}
		if len(steps) != 12 || steps[0] != 12_340 || steps[11] != 12_351 {
			t.Errorf("%+v shows the steps %v", view, steps)
		}
	}
}
