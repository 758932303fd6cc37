// Package engine carries out a sweep: it plans the runs, and hands those that are missing to a pool of workers.
package engine

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// A Runner carries out runs.
type Runner interface {
	// Problems checks the spec and returns what it asks to be solved, starting from NewProblems.
	Problems(spec *sweepfile.Spec) ([]*Problem, error)
	// Pack divides attempts of one problem into jobs, each for one worker.
	Pack(attempts []*Attempt, workers int) [][]*Attempt
	// Run carries out a job. It calls Begin, Report and End on each attempt that it gets to.
	// An error stops the sweep; a run that merely fails has that as its End.
	Run(ctx context.Context, job Job) error
}

// OneEach is the packing of a runner that does one run at a time.
func OneEach(attempts []*Attempt) [][]*Attempt { return slices.Collect(slices.Chunk(attempts, 1)) }

// A Job is what one worker does at a time.
type Job struct {
	Attempts []*Attempt
	Worker   int // from 0; no two jobs in flight have the same
	// Until, if not 0, is the epoch after which the attempts pause. They come back in a later job.
	Until int
	// Cohort is set if the job is to run all the rounds of these configs in another process, through Sweep.Execute.
	Cohort []*record.Config
}

// A Problem is one task on one set of data, or one program.
type Problem struct {
	sweepfile.TaskSpace
	ID int64 // in the database

	Data        string // the data's name
	Fingerprint string // changes with the data's values
	NewVersion  bool   // of a program's code: no earlier run counts for it

	// Metrics names what every epoch records, where that is known beforehand.
	Metrics []string
	// Epochs gives the length of a config's runs, where Metrics is set.
	Epochs func(param.Values) int
	// Baseline works out what always guessing scores. It is nil without data.
	Baseline func() *record.Baseline
	// Imprints has one for each update rule from outside, by its name.
	Imprints map[string]record.Imprint
	// StateBytes gives the memory of a paused run. It is nil if runs cannot pause.
	StateBytes func(param.Values) int
	// Repeatable is set if runs are cheap, and their results must not depend on the number of workers.
	Repeatable bool
	// Remote is set if the runs are made by other processes.
	Remote bool
}

// holds reports whether a config lies in the problem's space. A listed one need not.
func (p *Problem) holds(config *record.Config) bool {
	return p.Space.Find(param.FromJSON(config.Params)) != nil
}

// NewProblems returns a problem for each task, with its space and seeds.
func NewProblems(spec *sweepfile.Spec, tasks ...sweepfile.Task) ([]*Problem, error) {
	spaces, err := spec.Spaces(tasks...)
	if err != nil {
		return nil, err
	}
	problems := make([]*Problem, len(spaces))
	for i, space := range spaces {
		problems[i] = &Problem{TaskSpace: space}
	}
	return problems, nil
}
