package database

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// BenchmarkRun times all that the database does for a built-in run of 50 epochs.
func BenchmarkRun(b *testing.B) {
	const pack = 128
	db, err := Open(b.Context(), filepath.Join(b.TempDir(), "sweep.db"))
	must(b, err)
	defer db.Close()
	spec, err := sweepfile.Parse("bench.toml", "")
	must(b, err)
	claim, err := db.Claim(spec, false)
	must(b, err)
	problem, _, err := claim.Problem(ProblemKey{Task: "logistic", Data: "data"})
	must(b, err)
	series := epochsOf(50, "loss", "val_loss", "val_accuracy")
	for b.Loop() {
		var configs []*record.Config
		for i := range pack {
			params := fmt.Sprintf(`{"batch_size":32,"epochs":50,"lr":%d,"optimizer":"adam","schedule":"constant"}`, i)
			configs = append(configs, &record.Config{Params: params, Runs: []*record.Run{{}}})
		}
		must(b, claim.Add(problem, configs))
		var starts, ends []record.Event
		for _, config := range configs {
			run := config.Runs[0].ID
			starts = append(starts, record.Event{Run: run, Started: time.Now()})
			end := &record.End{Outcome: record.Finished, Time: time.Now()}
			ends = append(ends, record.Event{Run: run, Series: series}, record.Event{Run: run, End: end})
		}
		must(b, db.Write(starts...))
		must(b, db.Write(ends...))
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*pack), "µs/run")
}

func epochsOf(n int, names ...string) []record.Series {
	var all []record.Series
	for _, name := range names {
		series := record.Series{Name: name}
		for epoch := range int64(n) {
			series.Steps = append(series.Steps, 1+epoch)
			series.Values = append(series.Values, 1/float64(3+epoch))
		}
		all = append(all, series)
	}
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
