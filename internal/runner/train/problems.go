package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// Spaces returns the spec's problems without reading their data.
func Spaces(spec *sweepfile.Spec, rules ...optim.Rule) ([]*engine.Problem, error) {
	optimizerParams, err := optim.Declare(rules...)
	if err != nil {
		return nil, err
	}
	chosen, err := chosenTasks(spec)
	if err != nil {
		return nil, err
	}
	var declared []sweepfile.Task
	takesData := false
	for _, task := range chosen {
		isSurface := task.Surface != nil
		if !isSurface {
			takesData = true
		}
		if err := checkNoClash(rules, task); err != nil {
			return nil, err
		}
		optional := optionalParams(task, optimizerParams)
		params, err := withLength(spec, slices.Concat(optimizerParams, task.Params, namedBy(spec, optional)))
		if err != nil {
			return nil, err
		}
		seedless := isSurface && !names(spec, tasks.Noise.Name)
		declared = append(declared, sweepfile.Task{
			Name: task.Name, Params: params, Optional: optional, Seedless: seedless,
		})
	}
	if spec.Has("data") && !takesData {
		return nil, spec.Blame(errors.New("a surface takes no data"), "data")
	}
	if err := checkNotOfOtherTasks(spec, chosen, optimizerParams); err != nil {
		return nil, err
	}
	problems, err := engine.NewProblems(spec, declared...)
	if err != nil {
		return nil, err
	}
	for _, problem := range problems {
		if err := checkAllHaveUpdates(spec, problem); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// optionalParams returns those that only a sweep that names them has in its configs, so that other sweeps keep theirs.
func optionalParams(task *tasks.Task, optimizerParams []param.Def) []param.Def {
	if declares(optimizerParams, optim.Clip.Name) { // an outside rule has its own
		return task.OptionalParams()
	}
	return append(task.OptionalParams(), optim.Clip)
}

// namedBy returns the parameters to which the spec gives values.
func namedBy(spec *sweepfile.Spec, defs []param.Def) []param.Def {
	return slices.DeleteFunc(slices.Clone(defs), func(def param.Def) bool { return !names(spec, def.Name) })
}

func names(spec *sweepfile.Spec, name string) bool {
	isIt := func(entry *sweepfile.Entry) bool { return strings.EqualFold(entry.Name, name) }
	return slices.ContainsFunc(spec.AllEntries(), isIt)
}

// checkNoClash refuses a rule's parameter that has the name of one of the task's.
func checkNoClash(rules []optim.Rule, task *tasks.Task) error {
	taken := slices.Concat(task.Params, task.OptionalParams())
	for _, rule := range rules {
		for _, def := range param.Flatten(rule.Params) {
			if declares(taken, def.Name) {
				return fmt.Errorf("the rule %s cannot have a parameter %s, since %s has one",
					rule.Name, def.Name, task.Name)
			}
		}
	}
	return nil
}

// chosenTasks returns the tasks that the spec names, each once.
func chosenTasks(spec *sweepfile.Spec) ([]*tasks.Task, error) {
	var known []string
	for _, task := range tasks.All {
		known = append(known, task.Name)
	}
	if len(spec.Tasks) == 0 {
		return nil, spec.Blame(fmt.Errorf("the file needs a task (%s) or a command", words.List(known)))
	}
	var chosen []*tasks.Task
	for _, name := range spec.Tasks {
		task := tasks.Find(strings.ToLower(strings.TrimSpace(name)))
		if task == nil {
			return nil, spec.Blame(words.Unknown("task", name, known), "task")
		}
		if !slices.Contains(chosen, task) {
			chosen = append(chosen, task)
		}
	}
	return chosen, nil
}

// Problems checks the spec and loads each task's data.
func (r *Runner) Problems(spec *sweepfile.Spec) ([]*engine.Problem, error) {
	problems, err := Spaces(spec, r.Rules...)
	if err != nil {
		return nil, err
	}
	imprints, err := imprintsOf(r.Rules)
	if err != nil {
		return nil, err
	}
	source := dataSource(spec)
	r.loaded = map[*engine.Problem]*loadedTask{}
	for _, problem := range problems {
		task, err := loadTask(spec, tasks.Find(problem.Task), source)
		if err != nil {
			return nil, err
		}
		if err := checkMetric(spec, task); err != nil {
			return nil, err
		}
		task.rules = r.Rules
		for _, branch := range slices.Concat(problem.Space.Branches, problem.Listed) {
			if err := task.checkModelSize(largestConfig(branch)); err != nil {
				return nil, spec.Blame(err, "params", "hidden")
			}
		}
		if err := checkUpdates(spec, task, problem); err != nil {
			return nil, err
		}

		if task.data != nil {
			problem.Data = task.data.Name
			problem.Fingerprint = task.data.Fingerprint
			problem.Baseline = func() *record.Baseline { return task.data.Baseline(problem.Seeds) }
		}
		problem.Metrics = task.epochMetrics
		problem.Epochs = task.epochs
		problem.StateBytes = task.checkpointBytes
		problem.Repeatable = true
		problem.Imprints = imprints
		r.loaded[problem] = task
	}
	return problems, nil
}

func dataSource(spec *sweepfile.Spec) *tasks.Source {
	data := spec.Data
	return &tasks.Source{
		File:         spec.Resolve(data.File),
		Builtin:      data.Builtin,
		Settings:     data.Settings,
		Validation:   tasks.Holdout{Share: data.Validation.Share, File: spec.Resolve(data.Validation.File)},
		Test:         tasks.Holdout{Share: data.Test.Share, File: spec.Resolve(data.Test.File)},
		Unscaled:     data.Unscaled,
		WantsRanking: wantsRanking(spec),
		Options: table.Options{
			Target:             data.Target,
			Features:           data.Features,
			Ignore:             data.Ignore,
			Categorical:        data.Categorical,
			Missing:            data.Missing,
			OnlyEmptyIsMissing: data.OnlyEmptyIsMissing,
			Group:              data.Group.Name,
			NoGroup:            data.Group.Off,
			Time:               data.Time.Name,
			NoTime:             data.Time.Off,
			NoHeader:           data.NoHeader,
			Encoding:           data.Encoding,
			Decimal:            data.Decimal,
		},
	}
}

func wantsRanking(spec *sweepfile.Spec) bool {
	return slices.ContainsFunc(spec.Objectives, func(o objective.Objective) bool {
		_, name, _ := strings.Cut(o.Metric, "_")
		return slices.Contains(tasks.RankingMetrics, name)
	})
}

func loadTask(spec *sweepfile.Spec, task *tasks.Task, source *tasks.Source) (*loadedTask, error) {
	if task.Surface != nil {
		return newLoadedTask(task, nil), nil
	}
	blamedKey := "file"
	if source.File == "" {
		blamedKey = "builtin"
		if err := checkBuiltin(spec, task, source); err != nil {
			return nil, err
		}
	}
	data, err := task.Load(source)
	if err != nil {
		return nil, spec.Blame(err, "data", blamedKey)
	}
	return newLoadedTask(task, data), nil
}

// checkBuiltin checks a built-in data set's settings one by one, so that an error points at the right line.
func checkBuiltin(spec *sweepfile.Spec, task *tasks.Task, source *tasks.Source) error {
	builtin, err := source.FindBuiltin(task)
	if err != nil {
		return spec.Blame(err, "data", "builtin")
	}
	for _, name := range source.Settings.Names() {
		setting := param.Values{name: source.Settings[name]}
		if _, err := param.Resolve(builtin.Settings, setting); err != nil {
			return spec.Blame(fmt.Errorf("the data set %s: %w", builtin.Name, err), "data", name)
		}
	}
	return nil
}

// checkMetric checks that the task records the spec's metrics, and records them early enough for pruning.
func checkMetric(spec *sweepfile.Spec, task *loadedTask) error {
	for _, o := range spec.Objectives {
		key := "metric"
		if o.IsLimit() {
			key = "require"
		}
		if err := checkRecorded(spec, task, o.Metric); err != nil {
			return spec.Blame(err, key)
		}
	}
	return nil
}

func checkRecorded(spec *sweepfile.Spec, task *loadedTask, metric string) error {
	if metric == "" {
		return nil
	}
	recorded := slices.Concat(task.epochMetrics, task.testMetrics)
	if !slices.Contains(recorded, metric) {
		return fmt.Errorf("%s: %w", task.Name, words.Unknown("metric", metric, recorded))
	}
	if spec.Prunes() && !slices.Contains(task.epochMetrics, metric) {
		return fmt.Errorf("pruning needs a metric of every epoch, and %s comes only at the end", metric)
	}
	return nil
}
