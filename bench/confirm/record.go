package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A recording holds the final val_loss of each config with each seed. It is +Inf for a run that diverged.
type recording [][]float64

// Record takes the events of runs whose ids count through the configs' seeds. Each run has a cell of its own.
func (r recording) Record(event record.Event) error {
	seeds := int64(len(r[0]))
	loss := &r[event.Run/seeds][event.Run%seeds]
	for _, series := range event.Series {
		if series.Name == "val_loss" && len(series.Values) > 0 {
			*loss = series.Values[len(series.Values)-1]
		}
	}
	if event.End != nil && (event.End.Outcome != record.Finished || math.IsNaN(*loss)) {
		*loss = math.Inf(1)
	}
	return nil
}

// recordRuns trains random configs of a problem, each with every seed.
func recordRuns(ctx context.Context, p problem, trials, seeds int) (recording, error) {
	spec, err := sweepfile.Parse("bench.toml", fmt.Sprintf("method = 'random'\ntrials = %d\n%s", trials, p.text))
	if err != nil {
		return nil, err
	}
	s, err := engine.New(spec, &train.Runner{})
	if err != nil {
		return nil, err
	}
	var losses recording
	var configs []*record.Config
	for config, err := range s.Configs(s.Problems[0]) {
		if err != nil {
			return nil, err
		}
		for seed := range seeds {
			id := int64(len(configs)*seeds + seed)
			config.Runs = append(config.Runs, &record.Run{ID: id, Seed: int64(seed), Status: record.Pending})
		}
		configs = append(configs, config)
		losses = append(losses, slices.Repeat([]float64{math.NaN()}, seeds))
	}
	return losses, s.Execute(ctx, losses, s.Problems[0], configs, false, runtime.GOMAXPROCS(0))
}
