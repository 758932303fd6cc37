// Package train is the runner for built-in tasks.
package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// MaxModelBytes limits one run's weights, optimizer state and activations.
const MaxModelBytes = 1 << 30

// A Runner trains packs of runs in vector lanes. The zero value is ready for one sweep.
type Runner struct {
	subjects map[*sweep.Problem]*subject
	splits   splitCache
}

// A subject is a task with its data, which is nil for a surface.
type subject struct {
	*tasks.Task
	data *tasks.Data
}

// Spaces returns the spec's problems without reading their data.
func Spaces(spec *sweep.Spec) ([]*sweep.Problem, error) {
	var names []string
	for _, task := range tasks.All {
		names = append(names, task.Name)
	}
	if len(spec.Tasks) == 0 {
		return nil, spec.Blame(fmt.Errorf("the file needs a task (%s) or a command", words.List(names)))
	}
	var chosen []sweep.Task
	for _, name := range spec.Tasks {
		task := tasks.Find(strings.ToLower(strings.TrimSpace(name)))
		if task == nil {
			return nil, spec.Blame(words.Unknown("task", name, names), "task")
		}
		if !slices.ContainsFunc(chosen, func(t sweep.Task) bool { return t.Name == task.Name }) {
			chosen = append(chosen, sweep.Task{Name: task.Name, Params: slices.Concat(optim.Params, task.Params), Seedless: task.Surface != nil})
		}
	}
	if spec.Has("data") && !slices.ContainsFunc(chosen, func(t sweep.Task) bool { return !t.Seedless }) {
		return nil, spec.Blame(errors.New("a surface takes no data"), "data")
	}
	return spec.Problems(chosen...)
}

// Problems checks the spec and loads each task's data.
func (r *Runner) Problems(spec *sweep.Spec) ([]*sweep.Problem, error) {
	problems, err := Spaces(spec)
	if err != nil {
		return nil, err
	}
	source := sourceOf(spec)
	r.subjects = map[*sweep.Problem]*subject{}
	for _, problem := range problems {
		s := &subject{Task: tasks.Find(problem.Task)}
		if s.Surface == nil {
			if s.data, err = load(spec, s.Task, source); err != nil {
				return nil, err
			}
			problem.Data, problem.Fingerprint = s.data.Name, s.data.Fingerprint
		}
		problem.Metrics = s.Metrics(s.data)
		problem.StateBytes = func(config param.Values) int { return 16 * s.weights(tasks.ShapeOf(config)) }
		if err := s.check(spec, problem); err != nil {
			return nil, err
		}
		r.subjects[problem] = s
	}
	return problems, nil
}

func sourceOf(spec *sweep.Spec) *tasks.Source {
	d := spec.Data
	return &tasks.Source{
		File: spec.Resolve(d.File), Builtin: d.Builtin, Settings: d.Settings,
		Validation: tasks.Holdout{Share: d.Validation.Share, File: spec.Resolve(d.Validation.File)},
		Test:       tasks.Holdout{Share: d.Test.Share, File: spec.Resolve(d.Test.File)},
		Options: table.Options{
			Target: d.Target, Features: d.Features, Ignore: d.Ignore, Categorical: d.Categorical,
			Missing: d.Missing, NoHeader: d.NoHeader, Encoding: d.Encoding, Decimal: d.Decimal,
		},
	}
}

func load(spec *sweep.Spec, task *tasks.Task, source *tasks.Source) (*tasks.Data, error) {
	key := "file"
	if source.File == "" {
		key = "builtin"
		builtin, err := source.FindBuiltin(task)
		if err != nil {
			return nil, spec.Blame(err, "data", key)
		}
		for _, name := range source.Settings.Names() {
			if _, err := param.Resolve(builtin.Settings, param.Values{name: source.Settings[name]}); err != nil {
				return nil, spec.Blame(fmt.Errorf("the data set %s: %w", builtin.Name, err), "data", name)
			}
		}
	}
	data, err := task.Load(source)
	if err != nil {
		return nil, spec.Blame(err, "data", key)
	}
	return data, nil
}

func (s *subject) check(spec *sweep.Spec, problem *sweep.Problem) error {
	if all := slices.Concat(problem.Metrics, s.TestMetrics(s.data)); spec.Metric != "" && !slices.Contains(all, spec.Metric) {
		return spec.Blame(fmt.Errorf("%s: %w", s.Name, words.Unknown("metric", spec.Metric, all)), "metric")
	}
	if spec.Prune != nil && spec.Metric != "" && !slices.Contains(problem.Metrics, spec.Metric) {
		return spec.Blame(fmt.Errorf("pruning needs a metric of every epoch, and %s comes only at the end", spec.Metric), "metric")
	}
	for config := range problem.Space.Largest {
		shape := tasks.ShapeOf(config)
		if bytes := 20*s.weights(shape) + 512*shape.Hidden*shape.Layers; bytes > MaxModelBytes {
			return spec.Blame(fmt.Errorf("a model with hidden = %d and layers = %d on this data needs %s MiB, more than the limit of %s MiB",
				shape.Hidden, shape.Layers, words.Number(bytes>>20), words.Number(MaxModelBytes>>20)), "params", "hidden")
		}
	}
	return nil
}

func (s *subject) weights(shape tasks.Shape) (n int) {
	sizes := s.Sizes(s.data, shape)
	for i, units := range sizes[1:] {
		n += (1 + sizes[i]) * units
	}
	return n
}

// Describe says what a problem's data holds. It returns nothing for a surface.
func (r *Runner) Describe(problem *sweep.Problem) []string {
	if data := r.subjects[problem].data; data != nil {
		return data.Describe()
	}
	return nil
}
