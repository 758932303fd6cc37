package database_test

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

// tracked opens the lab's database, and starts a run in it.
func tracked(lab *testkit.Lab) (*database.DB, int64) {
	db := lab.Open()
	sweep, err := db.Track("by hand", nil)
	testkit.Check(lab, err)
	run, err := db.TrackRun(sweep, nil, nil)
	testkit.Check(lab, err)
	return db, run.ID
}

// at returns an event with one point of each of some metrics, given as name and value in turn.
func at(run, step int64, pairs ...any) record.Event {
	event := record.Event{Run: run}
	for pair := range slices.Chunk(pairs, 2) {
		series := record.Series{Name: pair[0].(string), Steps: []int64{step}, Values: []float64{pair[1].(float64)}}
		event.Series = append(event.Series, series)
	}
	return event
}

func finished(run int64) record.Event {
	return record.Event{Run: run, End: &record.End{Outcome: record.Finished, Time: time.Now()}}
}

func counting(name string, first, stride int64, n int, value func(step int64) float64) record.Series {
	series := record.Series{Name: name}
	for i := range int64(n) {
		series.Steps = append(series.Steps, first+i*stride)
		series.Values = append(series.Values, value(first+i*stride))
	}
	return series
}

func TestLaterPointsReplaceEarlierOnesAndANewStartDropsAll(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	nan := math.NaN()
	testkit.Check(t, db.Write(
		at(run, 9, "loss", 9.0, "f1", 9.0), record.Event{Run: run, Started: time.Now()},
		at(run, 1, "loss", 1.0), at(run, 1, "loss", 2.0, "val_loss", 3.0), at(run, 1, "loss", 4.0, "f1", 5.0),
		at(run, 1, "f1", 6.0), at(run, 2, "loss", nan), at(run, 3, "loss", nan), at(run, 3, "loss", 7.0),
		at(run, 4, "loss", 8.0), at(run, 4, "loss", nan),
	))
	lab.Expect(`SELECT name, step, value FROM metrics ORDER BY 1, 2`,
		"[[f1 1 6] [loss 1 4] [loss 2 <nil>] [loss 3 7] [loss 4 <nil>] [val_loss 1 3]]")
}

func TestTheBestValueIsOneThatIsStillThere(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	for _, event := range []record.Event{
		at(run, 1, "val_loss", 0.01), at(run, 1, "val_loss", 0.9), at(run, 2, "val_loss", 0.02),
		at(run, 3, "val_loss", 0.8), at(run, 2, "val_loss", 0.7), finished(run),
	} {
		testkit.Check(t, db.Write(event))
	}
	lab.Expect(`SELECT best_val_loss, best_step, val_loss, steps FROM runs`, "[[0.7 2 0.8 3]]")
}

func TestFoldsScoreByTheirMean(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	series := record.Series{Name: "val_loss", Steps: []int64{1, 2, 3, 4}, Values: []float64{1, 2, 8, 4}}
	// That these were two folds is told only afterwards.
	folds := record.Series{Name: "val_loss", Provenance: record.Provenance{Folds: []int64{1, 3}}}
	testkit.Check(t, db.Write(record.Event{Run: run, Series: []record.Series{series, folds}}, finished(run)))
	lab.Expect(`SELECT val_loss, best_val_loss FROM runs`, "[[3 2.5]]")
}

// A model holds what a run's series should be, as a value for each step.
type model map[string]map[int64]float64

func (m model) add(series record.Series) {
	if m[series.Name] == nil || series.Replaces {
		m[series.Name] = map[int64]float64{}
	}
	for i, step := range series.Steps {
		m[series.Name][step] = series.Values[i]
	}
}

func nullIfNaN(x float64) any {
	if math.IsNaN(x) {
		return nil
	}
	return x
}

// rows returns the points, and for each series its length, last value and lowest finite one.
func (m model) rows() (points, stats [][]any) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		last := math.NaN()
		lowest := math.NaN()
		for _, step := range slices.Sorted(maps.Keys(m[name])) {
			last = m[name][step]
			points = append(points, []any{name, step, nullIfNaN(last)})
			if !math.IsNaN(last) && !math.IsInf(last, 0) && !(lowest <= last) {
				lowest = last
			}
		}
		if len(m[name]) > 0 {
			stats = append(stats, []any{name, int64(len(m[name])), nullIfNaN(last), nullIfNaN(lowest)})
		}
	}
	return points, stats
}

func TestSeriesOfAnyShapeKeepEachPointsLastValueAndTheirStats(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	names := rapid.SampledFrom([]string{"loss", "val_loss", "val_accuracy", "val_rmse", "x", "y", "f1"})
	rapid.Check(t, func(t *rapid.T) {
		want := model{}
		events := []record.Event{{Run: run, Started: time.Now()}}
		count := 0.5
		next := func(int64) float64 {
			count++
			return []float64{count, -count, math.NaN(), math.Inf(1), 0}[int(count*count)%37%5]
		}
		for range rapid.IntRange(1, 6).Draw(t, "events") {
			first := rapid.SampledFrom([]int64{0, 1, 30, -40, 1 << 60}).Draw(t, "first")
			stride := rapid.SampledFrom([]int64{1, 1, 1, 0, 2, -1, 1 << 52}).Draw(t, "stride")
			n := rapid.SampledFrom([]int{0, 1, 9, 64, 65, 200}).Draw(t, "steps")
			event := record.Event{Run: run}
			for _, name := range rapid.SliceOfN(names, 1, 7).Draw(t, "names") {
				series := counting(name, first, stride, n, next)
				series.Replaces = rapid.IntRange(0, 9).Draw(t, "replaces") == 9
				if rapid.Bool().Draw(t, "timed") {
					series.Times = slices.Repeat([]float64{1e9}, n)
				}
				want.add(series)
				event.Series = append(event.Series, series)
			}
			events = append(events, event)
		}
		events = append(events, finished(run))
		for part := range slices.Chunk(events, rapid.IntRange(1, 8).Draw(t, "events in a transaction")) {
			testkit.Check(lab, db.Write(part...))
		}
		points, stats := want.rows()
		if got := lab.Rows(`SELECT name, step, value FROM metrics ORDER BY 1, 2`); !reflect.DeepEqual(got, points) {
			t.Fatalf("got %v\nwant %v", got, points)
		}
		if got := lab.Rows(`SELECT name, points, last, min FROM series ORDER BY 1`); !reflect.DeepEqual(got, stats) {
			t.Fatalf("got %v\nwant %v", got, stats)
		}
	})
}

func TestEachPointKeepsItsOwnTime(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	event := at(run, 1, "loss", 1.0, "val_loss", 2.0, "f1", 3.0, "x", 4.0)
	for i := range 3 {
		event.Series[i].Times = []float64{10.5 + float64(i)}
	}
	testkit.Check(t, db.Write(event))
	lab.Expect(`SELECT name, time FROM metrics ORDER BY 1`, "[[f1 12.5] [loss 10.5] [val_loss 11.5] [x <nil>]]")
}

func TestALongRunIsReadInPart(t *testing.T) {
	const steps = 120_000
	const spike = 77_777
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	value := func(step int64) float64 {
		if step == spike {
			return 1e6
		}
		return float64(step)
	}
	for part := range int64(20) {
		first := 1 + part*steps/20
		testkit.Check(t, db.Record(record.Event{Run: run, Series: []record.Series{
			counting("loss", first, 1, steps/20, value), counting("val_loss", first, 40, steps/20/40, value),
		}}))
	}
	testkit.Check(t, db.Record(finished(run)))
	testkit.Check(t, db.Close())
	lab.Expect(`SELECT sum(loss = step), count(val_loss) FROM history`, "[[119999 3000]]")

	r := lab.Reader()
	for _, metric := range []string{"loss", "val_loss"} {
		sample, err := r.Sample(t.Context(), run, metric, 1000)
		testkit.Check(t, err)
		envelope, err := r.Envelope(t.Context(), run, metric, 1000)
		testkit.Check(t, err)
		for _, series := range []record.Series{sample, envelope} {
			n := len(series.Steps)
			hasSpike := slices.Contains(series.Steps, spike)
			if n < 500 || n > 1004 || series.Steps[0] != 1 || hasSpike != (metric == "loss") {
				t.Errorf("%s: %d points from step %d; with the spike: %v", metric, n, series.Steps[0], hasSpike)
			}
		}
	}
	visited := int64(0)
	testkit.Check(t, r.EachStep(t.Context(), run, []string{"loss", "val_loss"}, func(step int64, values []any) error {
		visited++
		if step != visited || values[0] != value(step) || (values[1] != nil) != (step%40 == 1) {
			t.Fatalf("visit %d is of step %d: %v", visited, step, values)
		}
		return nil
	}))
	if visited != steps {
		t.Errorf("%d steps were visited", visited)
	}
}
