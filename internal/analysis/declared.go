package analysis

import (
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// This file looks up what sweep files and built-in tasks declare, as opposed to what runs recorded.

// SpecOf returns a problem's sweep file. It is nil for tracked runs, which have none.
func SpecOf(problem *database.Problem) *sweepfile.Spec {
	if problem.Spec == "" {
		return nil
	}
	spec, _ := sweepfile.Parse(problem.Path, problem.Spec) // a file that no longer parses is as good as none
	return spec
}

// isBuiltIn tells a built-in task from a program or function of the same name.
func (b *Block) isBuiltIn() bool {
	task := tasks.Find(b.Task)
	if task == nil {
		return false
	}
	for _, problem := range b.Problems {
		if problem.Version > 0 || problem.Spec == "" {
			return false
		}
	}
	return task.Surface != nil || b.Data != ""
}

// declaration returns a built-in parameter's declaration. Any other may be any number.
func (b *Block) declaration(name string, optimizer any) param.Def {
	if b.builtIn {
		ofOptimizer := optim.Params[0].Opens(optimizer)
		shared := param.Flatten(optim.Params[1:])
		task := tasks.Find(b.Task)
		for _, def := range slices.Concat(ofOptimizer, shared, task.Params, task.OptionalParams()) {
			if def.Name == name {
				return def
			}
		}
	}
	return param.Def{Name: name, Numbers: param.Any}
}

// axesOf returns the axes that the i-th config lies on, if its sweep file still holds it.
func (b *Block) axesOf(i int) []space.Axis {
	spec := SpecOf(b.Configs[i].Problem)
	if spec == nil {
		return nil
	}
	problems, err := b.declaredProblems(spec)
	if err != nil {
		return nil
	}
	for _, problem := range problems {
		if branch := problem.Space.Find(b.Values(i)); problem.Task == b.Task && branch != nil {
			return branch.Axes
		}
	}
	return nil
}

// declaredProblems returns the search spaces of a sweep file, without loading any data.
func (b *Block) declaredProblems(spec *sweepfile.Spec) ([]*engine.Problem, error) {
	if b.builtIn {
		return train.Spaces(spec)
	}
	return engine.NewProblems(spec, spec.Label())
}

// overlap is validation rows over training rows where seeds draw the split, and otherwise 0.
func (b *Block) overlap() float64 {
	if !b.builtIn || b.Data == "" {
		return 0
	}
	spec := SpecOf(b.Problems[0])
	if spec == nil {
		return 0
	}
	validation := spec.Data.Validation.Share
	return validation / (1 - validation - spec.Data.Test.Share)
}
