// Package sweep reads sweep files, searches their spaces, and runs what is missing on a pool of workers.
//
// It knows no SQL and no models. A Runner does the work and a Recorder keeps the results.
package sweep

import (
	"context"
	"time"

	"github.com/sweep/sweep/param"
)

// A Runner carries out runs.
type Runner interface {
	// Problems checks the spec and returns what it asks to be solved, starting from Spec.Problems.
	Problems(spec *Spec) ([]*Problem, error)
	// Pack divides attempts of one problem into jobs, each for one worker.
	Pack(attempts []*Attempt, workers int) [][]*Attempt
	// Run carries out a job. It calls Begin, Report and End on each attempt that it gets to.
	// An error stops the sweep; a run that merely fails is an Outcome.
	Run(ctx context.Context, job Job) error
}

// A Job is what one worker does at a time.
type Job struct {
	Attempts []*Attempt
	Worker   int // from 0; no two jobs in flight have the same
	// Until, if not 0, is the epoch after which the attempts pause. They come back in a later job.
	Until int
	// Cohort is set for a Problem that is Remote: the job is to prune these configs, through Sweep.Execute.
	Cohort []*Config
}

// A Problem is one task on one set of data, or one program.
type Problem struct {
	ID    int64 // from the Recorder
	Task  string
	Space *Space
	Seeds []int64

	Data        string // the data's name
	Fingerprint string // changes with the data's values
	NewVersion  bool   // of a program's code: no earlier run counts for it

	// Metrics names what every epoch records, where that is known beforehand.
	Metrics []string
	// StateBytes gives the memory of a paused run. It is nil if runs cannot pause. Runs that can are
	// searched in batches and pruned in rounds, so their results do not depend on the number of workers.
	StateBytes func(param.Values) int
	// Remote is set if runs cannot pause here, because they run in another process.
	Remote bool
}

// A Config is one choice of parameters.
type Config struct {
	ID     int64
	Params string // as param.Values.JSON writes them; a million maps would not fit in memory
	Runs   []*Run

	parsed param.Values // by LookAhead
}

// A Run is one config with one seed.
type Run struct {
	ID, Seed int64
	Status   Status
	PrunedBy string // the rule that pruned it
	// Rungs holds the metric at each point where pruning compares, negated if the goal is to maximize.
	Rungs []float64
}

// Status is the state of a run.
type Status string

// An interrupted run is Pending again.
const (
	Pending   Status = "pending"
	Running   Status = "running"
	Completed Status = "completed"
	Diverged  Status = "diverged"
	Pruned    Status = "pruned"
	Failed    Status = "failed"
)

// Statuses lists them all.
var Statuses = []string{string(Pending), string(Running), string(Completed), string(Diverged), string(Pruned), string(Failed)}

// A Recorder keeps sweeps.
type Recorder interface {
	// Claim makes this process the only one to run the sweep, and gives the problems their IDs.
	Claim(ctx context.Context, spec *Spec, problems []*Problem) (Ledger, error)
}

// A Ledger is the record of one claimed sweep. Each method sees the events recorded before it.
type Ledger interface {
	// Configs returns a problem's configs in the order in which they were added, with their runs by seed.
	Configs(problem *Problem) ([]*Config, error)
	// Add stores the configs and runs that have no ID yet, and gives them one.
	Add(problem *Problem, configs []*Config) error
	// Reset makes runs pending again, and Drop deletes them.
	Reset(runs []*Run) error
	Drop(runs []*Run) error
	// Curve returns a run's values of one metric, in step order.
	Curve(run *Run, metric string) ([]float64, error)
	Journal
	// Close stores what is left, makes unfinished runs pending and gives up the claim.
	Close() error
}

// A Journal takes events.
type Journal interface {
	// Record may store the event later. It reports the failure of an earlier one.
	Record(event Event) error
}

// An Event is news of one run. Its parts apply in the order of the fields.
type Event struct {
	Run     int64
	Started time.Time // if set, the run starts anew
	Origin  *Origin
	Logged  param.Values // further parameters, which the program reported
	Tags    map[string]string
	Series  []Series
	Result  *Result
}

// An Origin says what ran, and where.
type Origin struct {
	Command      []string
	Host, Commit string
	Dirty        bool
	Code         *Code
}

// Code identifies a program's source files.
type Code struct {
	Hash  string
	Files map[string]string // each file's own hash
}

// A Series holds points of one metric.
type Series struct {
	Name   string
	Steps  []int64
	Values []float64
}

// A Result is how a run ended.
type Result struct {
	Status   Status
	Error    string
	PrunedBy string
	Seconds  float64
	Tally
}
