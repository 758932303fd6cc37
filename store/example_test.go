package store_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
)

// Track runs by hand, and ask for the best. Errors are ignored only to keep the example short.
func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	ctx := context.Background()
	path := filepath.Join(folder, "sweep.db")

	db, _ := store.Open(ctx, path)
	defer db.Close()
	for _, depth := range []int{2, 4} {
		run, _ := db.Track("baselines", param.Values{"depth": depth})
		_ = run.Log(1, "val_loss", 1/float64(depth))
		_ = run.End(nil)
	}

	r, _ := store.Read(ctx, path)
	defer r.Close()
	best, _ := r.Best(ctx, "baselines", "", 1)
	fmt.Println(best[0].Params, best[0].Value)
	// Output: map[depth:4] 0.25
}
