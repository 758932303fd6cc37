package record

import "slices"

// A Config is one choice of parameters.
type Config struct {
	ID     int64
	Params string // as param.Values.JSON writes them; a million maps would not fit in memory
	Runs   []*Run
}

// Has reports whether any of the config's runs has the status.
func (c *Config) Has(status Status) bool {
	return slices.ContainsFunc(c.Runs, func(run *Run) bool { return run.Status == status })
}

// Finished reports whether all of the config's runs have ended.
func (c *Config) Finished() bool { return !c.Has(Pending) }

// A Run is one config with one seed.
type Run struct {
	ID int64
	// UID names the run in any database, and its folder. An ID is used again in a restored backup, but a UID never is.
	UID    string
	Seed   int64
	Status Status
	// HasStarted is set if the run has ever started, so that it may have points.
	HasStarted bool
	// IsSurplus is set if the run does not count for its config, since the sweep file has dropped its seed.
	IsSurplus bool
	PrunedBy  string // the rule and objective that pruned it
	// Rungs holds the run's loss at each rung that it has reached, where it is pruned in rounds.
	Rungs []float64
}

// Status is the state of a run. That of a run which has ended follows from its Outcome, its points and the objective.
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
var Statuses = []string{
	string(Pending), string(Running), string(Completed), string(Diverged), string(Pruned), string(Failed),
}
