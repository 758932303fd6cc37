package program

import (
	"errors"
	"slices"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/lightning"
	"github.com/sweep/sweep/internal/capture/mlflow"
	"github.com/sweep/sweep/internal/capture/tensorboard"
	"github.com/sweep/sweep/internal/capture/wandb"
	"github.com/sweep/sweep/internal/record"
)

// sources holds the ways in which runs' points are captured.
type sources struct {
	output bool
	exact  []capture.Source
}

// newSources takes those that are named, or all if names is nil.
func newSources(names []record.Source) *sources {
	if names == nil {
		names = record.Sources
	}
	s := &sources{output: slices.Contains(names, record.Output)}
	all := map[record.Source]capture.Source{
		record.TensorBoard: &tensorboard.Source{},
		record.Lightning:   &lightning.Source{},
		record.Wandb:       &wandb.Source{},
		record.MLflow:      &mlflow.Source{},
	}
	for _, name := range record.Sources {
		if all[name] != nil && slices.Contains(names, name) {
			s.exact = append(s.exact, all[name])
		}
	}
	return s
}

// attach returns what the exact sources add to the environment. detach reports what they have left.
func (s *sources) attach(run capture.Run) (env []string, detach func() error, err error) {
	var detaches []func() error
	detach = func() error {
		var errs []error
		for _, each := range detaches {
			errs = append(errs, each())
		}
		return errors.Join(errs...)
	}
	for _, source := range s.exact {
		added, detachOne, err := source.Attach(run)
		if err != nil {
			return nil, nil, errors.Join(err, detach())
		}
		detaches = append(detaches, detachOne)
		env = append(env, added...)
		run.Env = slices.Concat(run.Env, added)
	}
	return env, detach, nil
}

func (s *sources) close() error {
	var errs []error
	for _, source := range s.exact {
		errs = append(errs, source.Close())
	}
	return errors.Join(errs...)
}
