package mlflow

import (
	"net/http"
	"slices"
)

// MLflow's first experiment exists without being created.
const (
	defaultID   = "0"
	defaultName = "Default"
)

type experiment struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Tags    map[string]string `json:"tags"`
	Deleted bool              `json:"deleted"`
}

func (e experiment) json() object {
	return object{
		"experiment_id":     e.ID,
		"name":              e.Name,
		"tags":              pairsOf(e.Tags),
		"lifecycle_stage":   stage(e.Deleted),
		"artifact_location": filesScheme,
	}
}

// experiments returns the ids and names of all, the oldest first.
func (a *api) experiments() ([]experiment, error) {
	all, err := a.backend.experiments()
	if !slices.ContainsFunc(all, func(e experiment) bool { return e.ID == defaultID }) {
		all = slices.Insert(slices.Clone(all), 0, experiment{ID: defaultID, Name: defaultName})
	}
	return all, err
}

// withDetails adds the tags and the stage.
func (a *api) withDetails(e experiment) (experiment, error) {
	s, err := a.backend.shelf(false)
	if err != nil {
		return e, err
	}
	var shelved experiment
	err = s.get(experimentItems, e.ID, &shelved)
	return experiment{ID: e.ID, Name: e.Name, Tags: shelved.Tags, Deleted: shelved.Deleted}, err
}

func (a *api) findExperiment(matches func(experiment) bool) (e experiment, found bool, err error) {
	all, err := a.experiments()
	i := slices.IndexFunc(all, matches)
	if err != nil || i < 0 {
		return experiment{}, false, err
	}
	e, err = a.withDetails(all[i])
	return e, true, err
}

func (a *api) experimentByID(id string) (experiment, error) {
	e, found, err := a.findExperiment(func(e experiment) bool { return e.ID == id })
	if err == nil && !found {
		return a.backend.unlisted(id)
	}
	return e, err
}

func (a *api) getExperiment(q *request) (object, error) {
	e, err := a.experimentByID(q.ExperimentID)
	return object{"experiment": e.json()}, err
}

func (a *api) getExperimentByName(q *request) (object, error) {
	e, found, err := a.findExperiment(func(e experiment) bool { return e.Name == q.ExperimentName })
	if err == nil && !found {
		return nil, notFound("there is no experiment %q", q.ExperimentName)
	}
	return object{"experiment": e.json()}, err
}

func (a *api) checkNewName(name string) error {
	if name == "" {
		return invalid("an experiment needs a name")
	}
	_, found, err := a.findExperiment(func(e experiment) bool { return e.Name == name })
	if found {
		message := "the experiment " + name + " exists"
		return &apiError{status: http.StatusBadRequest, Code: "RESOURCE_ALREADY_EXISTS", Message: message}
	}
	return err
}

func (a *api) createExperiment(q *request) (object, error) {
	if err := a.checkNewName(q.Name); err != nil {
		return nil, err
	}
	id, err := a.backend.addExperiment(q.Name)
	if err != nil {
		return nil, err
	}
	e := experiment{ID: id, Name: q.Name, Tags: withPairs(nil, q.Tags...)}
	return object{"experiment_id": id}, a.shelve(experimentItems, id, e)
}

func (a *api) editExperiment(id string, edit func(*experiment) error) (object, error) {
	e, err := a.experimentByID(id)
	if err != nil {
		return nil, err
	}
	if err := edit(&e); err != nil {
		return nil, err
	}
	return object{}, a.shelve(experimentItems, e.ID, e)
}

func (a *api) setExperimentTag(q *request) (object, error) {
	return a.editExperiment(q.ExperimentID, func(e *experiment) error {
		e.Tags = withPairs(e.Tags, q.pair())
		return nil
	})
}

func (a *api) deleteExperimentTag(q *request) (object, error) {
	return a.editExperiment(q.ExperimentID, func(e *experiment) error {
		delete(e.Tags, q.Key)
		return nil
	})
}

func (a *api) renameExperiment(q *request) (object, error) {
	return a.editExperiment(q.ExperimentID, func(e *experiment) error {
		if err := a.checkNewName(q.NewName); err != nil {
			return err
		}
		e.Name = q.NewName
		return a.changeExperiment(*e)
	})
}

func (a *api) changeExperiment(e experiment) error {
	if e.ID == defaultID {
		return invalid("the experiment %s cannot be renamed or deleted", defaultName)
	}
	return a.backend.changeExperiment(e)
}

func (a *api) deleteExperiment(q *request) (object, error) {
	return a.editExperiment(q.ExperimentID, func(e *experiment) error { return a.setAllDeleted(e, true) })
}

func (a *api) restoreExperiment(q *request) (object, error) {
	return a.editExperiment(q.ExperimentID, func(e *experiment) error { return a.setAllDeleted(e, false) })
}

// setAllDeleted sets the stage of an experiment and its runs.
func (a *api) setAllDeleted(e *experiment, deleted bool) error {
	e.Deleted = deleted
	if err := a.changeExperiment(*e); err != nil {
		return err
	}
	var ids []string
	if err := a.backend.eachRun(*e, func(r *run) { ids = append(ids, r.id) }); err != nil {
		return err
	}
	for _, id := range ids {
		if err := a.setDeleted(id, deleted); err != nil {
			return err
		}
	}
	return nil
}
