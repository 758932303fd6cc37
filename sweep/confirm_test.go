package sweep_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func TestConfirmSeesThroughALuckySeed(t *testing.T) {
	accuracy := func(_ context.Context, run *sweep.Attempt) error {
		value := run.Params.Float("x")
		if value == 0.5 && run.Seed == 0 {
			value = 0.9
		}
		run.Log(1, "accuracy", value)
		return nil
	}
	spec := &sweep.Spec{Metric: "accuracy", Configs: []param.Values{{"x": 0.5}, {"x": 0.75}}}
	s, err := sweep.New(spec, sweep.Func(accuracy))
	testkit.Check(t, err)
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	testkit.Check(t, err)
	defer db.Close()
	testkit.Check(t, s.Start(t.Context(), db, sweep.Options{}))
	confirmed, err := s.Confirm(t.Context(), db, sweep.Options{})
	testkit.Check(t, err)
	if c := confirmed[0]; c.Params.Float("x") != 0.75 || c.Value != 0.75 || c.Seeds != 3 || c.AsGood != nil {
		t.Errorf("got %+v", c)
	}
	if best, err := s.Best(t.Context()); err != nil || best.Params.Float("x") != 0.75 {
		t.Errorf("Best gave %+v, %v", best, err)
	}
}
