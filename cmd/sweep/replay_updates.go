package main

import (
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/runner/train"
)

// eachUpdate trains the run once more, as far as its record goes. So no update is shown before the check has passed.
func (r *replayedRun) eachUpdate(c *cli.Context, observe func(train.Update) error) error {
	return r.runner.ReplayUpdates(c.Context, r.problem, r.run.Config, r.run.Seed, r.last.Epochs, observe)
}

func printUpdates(c *cli.Context, replayed *replayedRun) error {
	w := newWriter(c)
	if err := w.Columns([]string{"update", "epoch", "lr", "loss", "grad_norm"}); err != nil {
		return err
	}
	err := replayed.eachUpdate(c, func(u train.Update) error {
		return w.Row([]any{int64(u.Update), int64(u.Epoch), asTyped(u.Rate), u.Loss, u.GradNorm})
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// asTyped returns the shortest decimal that has the same float32, so that a rate of 0.1 is not 0.10000000149.
func asTyped(rate float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(rate, 'g', -1, 32), 64)
	return short
}
