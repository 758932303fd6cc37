package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A scheduleCheck looks for a valid schedule that does not do what its parameter seems to say.
type scheduleCheck struct {
	parameter string
	slipIn    func(*loadedTask, *space.Branch) error
}

var scheduleChecks = []scheduleCheck{
	{parameter: "warmup", slipIn: warmupOutlastsRun},
	{parameter: "warmup", slipIn: warmupEndsAtOne},
	{parameter: "lr_min", slipIn: rateRises},
}

// Warnings points out likely slips in the problems' schedules, each with one example.
func (r *Runner) Warnings(spec *sweepfile.Spec, problems []*engine.Problem) []string {
	var warnings []string
	for _, check := range scheduleChecks {
		if slip := r.firstSlip(check, problems); slip != nil {
			warnings = append(warnings, spec.BlameParameter(slip, check.parameter).Error())
		}
	}
	return warnings
}

func (r *Runner) firstSlip(check scheduleCheck, problems []*engine.Problem) error {
	for _, problem := range problems {
		branches := problem.Listed
		if isSearched(problem) {
			branches = slices.Concat(problem.Space.Branches, problem.Listed)
		}
		for _, branch := range branches {
			if slip := check.slipIn(r.loaded[problem], branch); slip != nil {
				return slip
			}
		}
	}
	return nil
}

func warmupOutlastsRun(task *loadedTask, branch *space.Branch) error {
	largest := largestConfig(branch)
	smallest := smallestConfig(branch)
	fewestUpdates := smallest.Int(tasks.Updates.Name)
	if fewestUpdates == 0 {
		fewestUpdates = smallest.Int("epochs") * task.StepsPerEpoch(task.data, tasks.ShapeOf(largest))
	}
	warmup := largest.Int("warmup")
	if warmup <= fewestUpdates {
		return nil
	}
	return fmt.Errorf("warmup = %d outlasts a run of %s, whose rate then never reaches lr; "+
		"a warmup below 1 is a share of the run", warmup, words.Count(fewestUpdates, "update"))
}

// warmupEndsAtOne finds a 1 that is meant as the whole run, since no other value counts updates.
func warmupEndsAtOne(_ *loadedTask, branch *space.Branch) error {
	if largestConfig(branch).Float("warmup") != 1 {
		return nil
	}
	return errors.New("warmup = 1 is one update, which is the same as none; a share of the run is below 1, as 0.99 is")
}

func rateRises(_ *loadedTask, branch *space.Branch) error {
	first := smallestConfig(branch).Float("lr")
	last := largestConfig(branch).Float("lr_min")
	if last <= first {
		return nil
	}
	return fmt.Errorf("lr_min = %s is above lr = %s, so that config's rate rises",
		scalar.Text(last), scalar.Text(first))
}

// smallestConfig returns the config with every axis at its smallest number.
func smallestConfig(branch *space.Branch) param.Values {
	return cornerConfig(branch, 0, slices.MinFunc)
}

// largestConfig returns the config with every axis at its largest number.
func largestConfig(branch *space.Branch) param.Values {
	return cornerConfig(branch, 1, slices.MaxFunc)
}

// cornerConfig takes one end, 0 or 1, of every range, and picks a value from every list.
func cornerConfig(branch *space.Branch, end float64, pick func([]any, func(a, b any) int) any) param.Values {
	config := branch.FromUnit(slices.Repeat([]float64{end}, len(branch.Axes)))
	for _, axis := range branch.Axes {
		if axis.Range == nil {
			config[axis.Name] = pick(axis.Values, scalar.Compare)
		}
	}
	return config
}
