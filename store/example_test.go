package store_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// Record one run by hand, and query it. Errors are ignored only to keep the example short.
func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	ctx, path := context.Background(), filepath.Join(folder, "sweep.db")

	db, _ := store.Open(ctx, path)
	defer db.Close()
	baselines, _ := db.Track("baselines", "", false)
	run, _ := db.TrackRun(baselines, param.Values{"lr": 0.1}, nil)
	losses := sweep.Series{Name: "loss", Steps: []int64{1, 2}, Values: []float64{0.5, 0.25}}
	var tally sweep.Tally
	tally.Add(losses)
	_ = db.Write(sweep.Event{Run: run, Series: []sweep.Series{losses}, Result: tally.Result("", sweep.Outcome{})})

	r, _ := store.Read(ctx, path)
	defer r.Close()
	var result store.Result
	_ = r.Query(ctx, &result, `SELECT sweep, lr, status, loss FROM runs`)
	fmt.Println(result.Rows[0]...)
	// Output: baselines 0.1 completed 0.25
}
