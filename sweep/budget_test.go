package sweep_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/space"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func TestASpecTakesABudgetAndAutoPrune(t *testing.T) {
	spec := &sweep.Spec{
		Method:    "bayes",
		Params:    []space.Axis{space.Between("x", space.Range{Min: 0, Max: 1})},
		AutoPrune: true,
		Budget:    sweep.Budget{Steps: 100, Time: time.Hour},
	}
	var runs, steps int
	train := sweep.Func(func(ctx context.Context, run *sweep.Attempt) error {
		runs++
		for step := 1; step <= 20 && ctx.Err() == nil; step++ {
			steps++
			run.Log(step, "val_loss", run.Params.Float("x")+1/float64(step))
		}
		return nil
	})
	s, err := sweep.New(spec, train)
	testkit.Check(t, err)
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	testkit.Check(t, err)
	defer db.Close()
	testkit.Check(t, s.Start(t.Context(), db, sweep.Options{}))
	_, err = s.Best(t.Context())
	testkit.Check(t, err)
	if runs <= 5 || steps > 100 {
		t.Errorf("%d runs took %d steps", runs, steps)
	}

	spec.Prune = &sweep.Prune{}
	if _, err := sweep.New(spec, train); err == nil {
		t.Error("both kinds of pruning were accepted")
	}
}
