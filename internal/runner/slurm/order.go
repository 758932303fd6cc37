package slurm

import (
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/program"
)

// An order tells a task what to run.
type order struct {
	SpecPath string
	SpecText string
	Rule     string // of pruning

	Task        string       // the problem's task, such as logistic
	Fingerprint string       // of the problem's data
	Code        *record.Code // of a program's other runs

	Configs  []*record.Config
	Cohort   bool   // the task is to prune the configs among themselves
	RunsRoot string // the folder for the runs' own files
}

func (r *Runner) orderFor(job engine.Job) *order {
	problem := job.Attempts[0].Problem
	o := &order{
		SpecPath:    r.specPath,
		SpecText:    r.spec.Text,
		Rule:        r.spec.Pruning(),
		Task:        problem.Task,
		Fingerprint: problem.Fingerprint,
		Code:        r.expectedCode(),
		Configs:     job.Cohort,
		Cohort:      job.Cohort != nil,
		RunsRoot:    r.runsRoot,
	}
	if !o.Cohort {
		o.Configs = configsOf(job.Attempts)
	}
	return o
}

func (r *Runner) expectedCode() *record.Code {
	if programs, ok := r.Local.(*program.Runner); ok {
		return programs.Expected
	}
	return nil
}

// configsOf returns copies of the attempts' configs that hold only the attempts' runs.
func configsOf(attempts []*engine.Attempt) []*record.Config {
	var configs []*record.Config
	for i, a := range attempts {
		if i == 0 || a.Config != attempts[i-1].Config {
			configs = append(configs, &record.Config{Params: a.Config.Params})
		}
		last := configs[len(configs)-1]
		last.Runs = append(last.Runs, a.Run)
	}
	return configs
}

// pendingRuns returns the runs that the order asks for, by ID.
func (o *order) pendingRuns() map[int64]*record.Run {
	runs := map[int64]*record.Run{}
	for _, config := range o.Configs {
		for _, run := range config.Runs {
			if run.Status == record.Pending {
				runs[run.ID] = run
			}
		}
	}
	return runs
}

// skipFinished leaves out what the task finished before Slurm requeued it. A cohort is judged anew as a whole.
func (o *order) skipFinished(t task) {
	if o.Cohort {
		return
	}
	runs := o.pendingRuns()
	for _, path := range t.eventFiles() {
		readFrames(path, 0, func(f frame) {
			for _, e := range f.Events {
				if e.End != nil && e.End.Outcome != record.Errored && runs[e.Run] != nil {
					runs[e.Run].Status = record.Completed // or whatever the starting process makes of it
				}
			}
		})
	}
}
