package sweep_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// Sweep a Go function. Errors are ignored only to keep the example short.
func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	ctx := context.Background()

	spec, _ := sweep.Parse("tune.toml", `params.x = { min = -2, max = 2, step = 0.5 }`)
	s, _ := sweep.New(spec, sweep.Func(func(_ context.Context, run *sweep.Attempt) error {
		run.Log(1, "loss", math.Abs(run.Params.Float("x")-1.5))
		return nil
	}))
	db, _ := store.Open(ctx, filepath.Join(folder, "sweep.db"))
	defer db.Close()
	_ = s.Start(ctx, db, sweep.Options{Workers: 4})

	r, _ := store.Read(ctx, filepath.Join(folder, "sweep.db"))
	defer r.Close()
	var best store.Result
	_ = r.Query(ctx, &best, `SELECT params, loss FROM configs ORDER BY loss LIMIT 1`)
	fmt.Println(best.Rows[0]...)
	// Output: {"x":1.5} 0
}
