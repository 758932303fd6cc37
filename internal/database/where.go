package database

import (
	"context"
	"maps"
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

// mostListed is the number of configs above which going through them all is faster than looking each one up.
const mostListed = 10_000

// selectRuns returns a test for the runs of some configs c, and SQL for at least those configs that have such a run.
func (r *Reader) selectRuns(
	ctx context.Context, where, configs string, args []any,
) (counts func(run int64) bool, withRuns string, err error) {
	if strings.TrimSpace(where) == "" {
		return func(int64) bool { return true }, configs, nil
	}
	byConfig, err := r.checkRuns(ctx, where, configs, args)
	if err != nil {
		return nil, "", blameQuery(where, err)
	}
	passes := make(map[int64]bool, len(byConfig))
	for _, runs := range byConfig {
		for _, run := range runs {
			passes[run.id] = run.passes
		}
	}
	if len(byConfig) <= mostListed { // the arguments must still be named
		configs = `c.id` + among(slices.Collect(maps.Keys(byConfig))) + ` AND ?1 IS NOT NULL AND ?2 IS NOT NULL`
	}
	return func(run int64) bool { return passes[run] }, configs, nil
}

// checkRuns returns the runs of those of some configs c that count under a condition.
func (r *Reader) checkRuns(ctx context.Context, where, configs string, args []any) (map[int64][]checkedRun, error) {
	condition, err := oneStatement(where)
	if err != nil {
		return nil, err
	}
	byConfig := map[int64][]checkedRun{}
	query := `SELECT config_id, id, seed, (SELECT runs > 1 FROM config WHERE config.id = config_id) FROM runs
		WHERE purpose = 'search' AND (` + condition + `)
		AND config_id IN (SELECT id FROM config c WHERE ` + configs + `)`
	withSeveral := []int64{}
	err = r.conn.each(ctx, query, args, func(run row) error {
		config := run.int(0)
		byConfig[config] = append(byConfig[config], checkedRun{id: run.int(1), seed: run.int(2), passes: true})
		if run.bool(3) {
			withSeveral = append(withSeveral, config)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := r.addOtherRuns(ctx, byConfig, withSeveral); err != nil {
		return nil, err
	}
	// If such a run still passes, the other one failed for something else than its seed.
	failing, err := r.configsPassing(ctx, condition, seedSwaps(byConfig))
	for _, config := range failing {
		delete(byConfig, config)
	}
	return byConfig, err
}

// addOtherRuns adds the runs that do not pass to some configs.
func (r *Reader) addOtherRuns(ctx context.Context, byConfig map[int64][]checkedRun, configs []int64) error {
	query := `SELECT config_id, id, seed FROM run WHERE config_id` + inList + ` AND purpose = 'search'`
	return r.conn.each(ctx, query, []any{jsonOf(configs)}, func(found row) error {
		config := found.int(0)
		isThis := func(run checkedRun) bool { return run.id == found.int(1) }
		if !slices.ContainsFunc(byConfig[config], isThis) {
			byConfig[config] = append(byConfig[config], checkedRun{id: found.int(1), seed: found.int(2)})
		}
		return nil
	})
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
