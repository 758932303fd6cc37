package train_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
)

func TestARunShowsAsRunningBeforeItsFirstEpochEnds(t *testing.T) {
	spec, err := sweepfile.Parse("test.toml", `
		task = "mlp"
		data = { builtin = "synthetic", rows = 200_000, features = 2 }
		params = { hidden = 2000, layers = 3, batch_size = 1 }`)
	testkit.Check(t, err)
	s, err := engine.New(spec, &train.Runner{})
	testkit.Check(t, err)
	lab := testkit.NewLab(t)
	db := lab.Open()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- s.Start(ctx, db, engine.Options{}) }()

	for lab.Rows(`SELECT 1 FROM runs WHERE status = 'running'`) == nil && len(ended) == 0 {
		time.Sleep(20 * time.Millisecond)
	}
	lab.Expect(`SELECT status, steps FROM runs`, "[[running 0]]")
	stop()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	lab.Expect(`SELECT status, steps FROM runs`, "[[pending 0]]")
}

func TestBriefRunsKeepTheTimeOfTheirStart(t *testing.T) {
	lab := start(t, "task = 'logistic'\nepochs = 2\n[params]\nlr = [0.01, 0.1, 1e30]", 1)
	lab.Expect(`SELECT count(*) FROM runs WHERE started_at <= ended_at`, "[[3]]")
}
