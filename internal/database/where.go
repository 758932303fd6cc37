package database

import (
	"context"
	"slices"
	"strings"
)

// This file decides which runs count in a ranking under the user's condition.
//
// A condition may leave out some of a config's runs only by their seed. Otherwise it must hold for them all, or
// val_loss < 1 would flatter a config by hiding its bad seeds. That is told from what the condition does, and not from
// its text: a run is left out by its seed if another run that passes would no longer pass with that seed.

type checkedRun struct {
	id, seed int64
	passes   bool
}

// A seedSwap is a run that passes, with the seed of one of the same config that does not.
type seedSwap struct {
	Run, Seed int64
}

// selectRuns returns a test for the runs of some configs c.
func (r *Reader) selectRuns(ctx context.Context, where, configs string, args []any) (func(run int64) bool, error) {
	if strings.TrimSpace(where) == "" {
		return func(int64) bool { return true }, nil
	}
	condition, err := oneStatement(where)
	if err != nil {
		return nil, err
	}
	byConfig := map[int64][]checkedRun{}
	query := `SELECT config_id, id, seed, (` + condition + `) IS TRUE FROM runs
		WHERE purpose = 'search' AND config_id IN (SELECT id FROM config c WHERE ` + configs + `)`
	err = r.conn.each(ctx, query, args, func(run row) error {
		config := run.int(0)
		byConfig[config] = append(byConfig[config], checkedRun{id: run.int(1), seed: run.int(2), passes: run.bool(3)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	// If such a run still passes, the other one failed for something else than its seed.
	failing, err := r.configsPassing(ctx, condition, seedSwaps(byConfig))
	if err != nil {
		return nil, err
	}
	for _, config := range failing {
		delete(byConfig, config)
	}
	counts := map[int64]bool{}
	for _, runs := range byConfig {
		for _, run := range runs {
			counts[run.id] = run.passes
		}
	}
	return func(run int64) bool { return counts[run] }, nil
}

func seedSwaps(byConfig map[int64][]checkedRun) []seedSwap {
	var swaps []seedSwap
	for _, runs := range byConfig {
		passing := slices.IndexFunc(runs, func(run checkedRun) bool { return run.passes })
		for _, run := range runs {
			if passing >= 0 && !run.passes {
				swaps = append(swaps, seedSwap{Run: runs[passing].id, Seed: run.seed})
			}
		}
	}
	return swaps
}

// configsPassing returns the configs of the swaps that meet the condition.
func (r *Reader) configsPassing(ctx context.Context, condition string, swaps []seedSwap) ([]int64, error) {
	if len(swaps) == 0 {
		return nil, nil
	}
	names, err := r.conn.columnsOf("runs")
	if err != nil {
		return nil, err
	}
	columns := make([]string, len(names))
	for i, name := range names {
		columns[i] = "original." + name
		if name == "seed" {
			columns[i] = `swap.value ->> 'Seed' AS seed`
		}
	}
	query := `SELECT config_id FROM (
			SELECT ` + strings.Join(columns, ", ") + `
			FROM json_each(?) swap CROSS JOIN runs original ON original.id = swap.value ->> 'Run'
		) AS runs WHERE (` + condition + `)`
	var configs []int64
	err = r.conn.each(ctx, query, []any{jsonOf(swaps)}, func(run row) error {
		configs = append(configs, run.int(0))
		return nil
	})
	return configs, err
}
