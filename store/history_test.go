package store_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// tracked opens the lab's database, and starts a run in it.
func tracked(lab *testkit.Lab) (*store.DB, int64) {
	db, err := store.Open(lab.Context(), lab.Path)
	testkit.Check(lab, err)
	id, err := db.Track("by hand", "", false)
	testkit.Check(lab, err)
	run, err := db.TrackRun(id, nil, nil)
	testkit.Check(lab, err)
	return db, run
}

func counting(name string, first, stride int64, n int, value func() float64) sweep.Series {
	series := sweep.Series{Name: name}
	for i := range int64(n) {
		series.Steps, series.Values = append(series.Steps, first+i*stride), append(series.Values, value())
	}
	return series
}

func TestSeriesOfAnyShapeKeepEachPointsLastValue(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	defer db.Close()
	names := rapid.SampledFrom([]string{"loss", "val_loss", "val_accuracy", "val_rmse", "x", "y", "f1"})
	rapid.Check(t, func(t *rapid.T) {
		events, want, count := []sweep.Event{{Run: run, Started: time.Now()}}, map[[2]any]any{}, 0.5
		next := func() float64 {
			count++
			return []float64{count, -count, math.NaN(), math.Inf(1), 0}[int(count*count)%37%5]
		}
		for range rapid.IntRange(1, 6).Draw(t, "events") {
			first := rapid.SampledFrom([]int64{0, 1, 30, -40, 1 << 60}).Draw(t, "first")
			stride := rapid.SampledFrom([]int64{1, 1, 1, 0, 2, -1}).Draw(t, "stride")
			n := rapid.SampledFrom([]int{0, 1, 9, 23, 24, 64, 65, 200}).Draw(t, "steps")
			event := sweep.Event{Run: run}
			for _, name := range rapid.SliceOfN(names, 1, 7).Draw(t, "names") {
				series := counting(name, first, stride, n, next)
				for i, step := range series.Steps {
					if want[[2]any{name, step}] = series.Values[i]; math.IsNaN(series.Values[i]) {
						want[[2]any{name, step}] = nil
					}
				}
				event.Series = append(event.Series, series)
			}
			events = append(events, event)
		}
		testkit.Check(lab, db.Write(events...))
		got, rows := map[[2]any]any{}, lab.Rows(`SELECT name, step, value FROM metrics`)
		for _, row := range rows {
			got[[2]any{row[0], row[1]}] = row[2]
		}
		if len(rows) != len(want) || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestManyPointsEndUpInTheOneFile(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	const parts, steps = 20, 6000
	count := 0.0
	for part := range int64(parts) {
		series := counting("loss", 1+part*steps, 1, steps, func() float64 { count++; return count })
		testkit.Check(t, db.Record(sweep.Event{Run: run, Series: []sweep.Series{series}}))
		runtime.GC() // the store binds values where they lie
	}
	testkit.Check(t, db.Close())
	if files, _ := os.ReadDir(filepath.Dir(lab.Path)); len(files) != 1 || lab.Value(`SELECT sum(loss = step) FROM history`) != int64(parts*steps) {
		t.Errorf("the folder holds %v, and history %v", files, lab.Rows(`SELECT count(*), sum(loss = step) FROM history`))
	}
}

// After a power cut SQLite would discard the log of a file that is still empty.
func TestSyncFillsANewFile(t *testing.T) {
	lab, alone := testkit.NewLab(t), testkit.NewLab(t)
	db, _ := tracked(lab)
	defer db.Close()
	testkit.Check(t, db.Sync())
	file, err := os.ReadFile(lab.Path)
	testkit.Check(t, errors.Join(err, os.WriteFile(alone.Path, file, 0o600)))
	if runs := alone.Value(`SELECT count(*) FROM runs`); runs != int64(1) {
		t.Errorf("the file holds %v runs", runs)
	}
}
