package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// This file deals with sweeps that count the length of training in updates.

// withLength leaves epochs out of a task's parameters if the spec counts updates.
func withLength(spec *sweepfile.Spec, defs []param.Def) ([]param.Def, error) {
	if !names(spec, tasks.Updates.Name) {
		return defs, nil
	}
	if names(spec, "epochs") {
		err := errors.New("epochs and updates both set the length of training; keep one")
		return nil, spec.Blame(err, "params", tasks.Updates.Name)
	}
	return slices.DeleteFunc(defs, func(def param.Def) bool { return def.Name == "epochs" }), nil
}

// checkAllHaveUpdates refuses a spec that gives updates to only some of its configs. The rest would have no length.
func checkAllHaveUpdates(spec *sweepfile.Spec, problem *engine.Problem) error {
	lacksUpdates := func(branch *space.Branch) bool { return branch.Fixed[tasks.Updates.Name] == tasks.NoUpdates }
	const advice = "a sweep counts either updates or epochs, so also set updates at the top of the file, for the rest"
	if slices.ContainsFunc(problem.Listed, lacksUpdates) {
		return spec.Blame(errors.New("only some of the [[configs]] have updates; "+advice), "configs")
	}
	if isSearched(problem) && slices.ContainsFunc(problem.Space.Branches, lacksUpdates) {
		return spec.Blame(errors.New("some configs of [params] have no updates; "+advice), "params")
	}
	return nil
}

// isSearched is false if the problem's space only holds what its listed configs share.
func isSearched(problem *engine.Problem) bool {
	return problem.Listed == nil || problem.Space.Size() > 1
}

// epochs returns how many epochs a config's runs record.
func (t *loadedTask) epochs(config param.Values) int {
	return tasks.Epochs(config, t.StepsPerEpoch(t.data, tasks.ShapeOf(config)))
}

func checkUpdates(spec *sweepfile.Spec, task *loadedTask, problem *engine.Problem) error {
	if !names(spec, tasks.Updates.Name) {
		return nil
	}
	branches := slices.Concat(problem.Space.Branches, problem.Listed)
	for _, branch := range branches {
		if epochs := task.epochs(largestConfig(branch)); epochs > tasks.MaxEpochs {
			err := fmt.Errorf("these updates take %s epochs, more than the limit of %s",
				words.Number(epochs), words.Number(tasks.MaxEpochs))
			return spec.Blame(err, "params", tasks.Updates.Name)
		}
	}
	if spec.Prunes() && varies(branches, "batch_size") {
		err := errors.New("pruning compares runs after the same epoch, by when a smaller batch_size has used more " +
			"of its updates; give one batch_size, or epochs, or do not prune")
		return spec.Blame(err, "prune")
	}
	return nil
}

// varies reports whether a parameter has several values in the branches.
func varies(branches []*space.Branch, name string) bool {
	return slices.ContainsFunc(branches, func(branch *space.Branch) bool {
		isAxis := slices.ContainsFunc(branch.Axes, func(axis space.Axis) bool { return axis.Name == name })
		return isAxis || branch.Fixed[name] != branches[0].Fixed[name]
	})
}
