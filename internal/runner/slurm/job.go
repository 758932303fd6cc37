package slurm

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/sweep"
)

// JobCommand is the argument with which a batch script calls Work.
const JobCommand = "__job"

// batchFor is how long a job goes on starting programs. Short runs thus share a job, and a long one has its time limit to itself.
const batchFor = 2 * time.Minute

// Work carries out the task in a folder, on a compute node. It never opens the database.
func Work(ctx context.Context, folder string) (err error) {
	t := task{folder: folder}
	o, err := t.read()
	if err != nil {
		return err
	}
	spec, err := sweep.Parse(o.SpecPath, o.SpecText)
	if err != nil {
		return err
	}
	t.skipFinished(o)
	j, err := openJournal(ctx, t, o.RunsRoot)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.close(err == nil && ctx.Err() == nil)) }()

	var runner sweep.Runner = &train.Runner{}
	cpus, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK"))
	workers := min(max(cpus, 1), runtime.GOMAXPROCS(0))
	if spec.Command != nil {
		programs := &program.Runner{Home: j}
		defer programs.Close()
		// Only the starting process sees all runs, so it does the pruning.
		runner, workers, spec.Prune = &obedient{Runner: programs, task: t, began: time.Now()}, 1, nil
	}
	s, err := sweep.New(spec, runner)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(s.Problems, func(p *sweep.Problem) bool { return p.Task == o.Task && p.Fingerprint == o.Fingerprint })
	if i < 0 {
		return errors.New("the data has changed since the sweep was started")
	}
	return s.Execute(ctx, j, s.Problems[i], o.Configs, o.Cohort, workers)
}

// skipFinished leaves out what the task finished before Slurm requeued it. A cohort is judged anew as a whole.
func (t task) skipFinished(o *order) {
	finished := map[int64]sweep.Status{}
	for _, path := range t.eventFiles() {
		readFrames(path, 0, func(f frame) {
			for _, event := range f.Events {
				if event.Result != nil && event.Result.Status != sweep.Failed && !o.Cohort {
					finished[event.Run] = event.Result.Status
				}
			}
		})
	}
	for _, config := range o.Configs {
		for _, run := range config.Runs {
			run.Status = cmp.Or(finished[run.ID], run.Status)
		}
	}
}

// obedient runs programs until their time is up, and stops those that the starting process has pruned.
type obedient struct {
	*program.Runner
	task  task
	began time.Time
	ran   bool
}

func (r *obedient) Run(ctx context.Context, job sweep.Job) error {
	a := job.Attempts[0]
	if exists(r.task.stopPath(a.ID)) || r.ran && time.Since(r.began) > batchFor {
		return nil
	}
	r.ran = true
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for clock.Sleep(watching, filePoll) {
			if exists(r.task.stopPath(a.ID)) {
				a.Stop()
			}
		}
	}()
	return r.Runner.Run(ctx, job)
}
