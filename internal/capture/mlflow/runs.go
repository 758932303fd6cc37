package mlflow

import (
	"cmp"
	"maps"
	"slices"
)

const (
	runNameTag = "mlflow.runName"
	parentTag  = "mlflow.parentRunId"
	userTag    = "mlflow.user"
)

// MLflow's statuses.
const (
	scheduled = "SCHEDULED"
	running   = "RUNNING"
	finished  = "FINISHED"
	failed    = "FAILED"
	killed    = "KILLED"
)

// A run is an MLflow run. Its times are in Unix milliseconds.
type run struct {
	id, experiment string
	status         string
	start, end     int64 // end is 0 until it has ended
	deleted        bool
	params, tags   map[string]string
	latest         map[string]point
	metrics        map[string]*metric // under a Server, only those that have been logged to since it was read
	counted        map[string]bool    // under a Server, the stored metrics whose steps are our count
}

func newRun(experiment string, start int64) *run {
	return &run{
		experiment: experiment,
		status:     running,
		start:      start,
		params:     map[string]string{},
		tags:       map[string]string{},
		latest:     map[string]point{},
		metrics:    map[string]*metric{},
		counted:    map[string]bool{},
	}
}

func (r *run) isOpen() bool { return r.status == running || r.status == scheduled }

func stage(deleted bool) string {
	if deleted {
		return "deleted"
	}
	return "active"
}

func (r *run) info() object {
	info := object{
		"run_id":          r.id,
		"run_uuid":        r.id,
		"run_name":        cmp.Or(r.tags[runNameTag], "run-"+r.id),
		"experiment_id":   r.experiment,
		"user_id":         r.tags[userTag],
		"status":          r.status,
		"start_time":      r.start,
		"artifact_uri":    filesScheme + r.id,
		"lifecycle_stage": stage(r.deleted),
	}
	if r.end != 0 {
		info["end_time"] = r.end
	}
	return info
}

func (r *run) json() object {
	metrics := []wirePoint{}
	for _, key := range slices.Sorted(maps.Keys(r.latest)) {
		metrics = append(metrics, r.latest[key].wire(key))
	}
	data := object{"metrics": metrics, "params": pairsOf(r.params), "tags": pairsOf(r.tags)}
	return object{"info": r.info(), "data": data}
}

func (a *api) createRun(q *request) (object, error) {
	e, err := a.experimentByID(cmp.Or(q.ExperimentID, defaultID))
	if err != nil {
		return nil, err
	}
	if e.Deleted {
		return nil, invalid("the experiment %q has been deleted", e.Name)
	}
	r := newRun(e.ID, q.StartTime.orNow())
	b, err := r.check(q)
	if err != nil {
		return nil, err
	}
	maps.Copy(r.tags, b.tags)
	if err := a.backend.addRun(r); err != nil {
		return nil, err
	}
	if err := a.backend.log(r, b); err != nil {
		return nil, err
	}
	return object{"run": r.json()}, nil
}

func (a *api) getRun(q *request) (object, error) {
	r, err := a.backend.run(q.RunID)
	if err != nil {
		return nil, err
	}
	return object{"run": r.json()}, nil
}

// activeRun returns a run that may be logged to.
func (a *api) activeRun(id string) (*run, error) {
	r, err := a.backend.runToChange(id)
	if err == nil && r.deleted {
		return nil, invalid("the run %s has been deleted", id)
	}
	return r, err
}

func (a *api) updateRun(q *request) (object, error) {
	if !slices.Contains([]string{"", scheduled, running, finished, failed, killed}, q.Status) {
		return nil, invalid("unknown status %q", q.Status)
	}
	r, err := a.activeRun(q.RunID)
	if err != nil {
		return nil, err
	}
	if err := a.log(r, q); err != nil { // a new name
		return nil, err
	}
	if q.Status == "" || q.Status == r.status && q.EndTime == nil {
		return object{"run_info": r.info()}, nil
	}
	r.status = q.Status
	r.end = 0
	if !r.isOpen() {
		r.end = q.EndTime.orNow()
	}
	return object{"run_info": r.info()}, a.backend.saveState(r)
}

func (a *api) deleteRun(q *request) (object, error)  { return object{}, a.setDeleted(q.RunID, true) }
func (a *api) restoreRun(q *request) (object, error) { return object{}, a.setDeleted(q.RunID, false) }

func (a *api) setDeleted(id string, deleted bool) error {
	r, err := a.backend.runToChange(id)
	if err != nil {
		return err
	}
	r.deleted = deleted
	return a.backend.saveState(r)
}
