package mlflow

import (
	"errors"
	"fmt"
	"slices"
)

var (
	runSchema = schema{
		kinds: []string{metricField, paramField, tagField},
		attributes: map[string]string{
			"run_id": "run_id", "status": "status", "user_id": "user_id", "artifact_uri": "artifact_uri",
			"run_name": "run_name", "run name": "run_name", "Run name": "run_name", "Run Name": "run_name",
			"start_time": "start_time", "created": "start_time", "Created": "start_time", "end_time": "end_time",
		},
		numeric: []string{"start_time", "end_time"},
	}
	experimentSchema = schema{kinds: []string{tagField}, attributes: map[string]string{"name": "name"}}
	modelSchema      = schema{
		kinds: []string{paramField, tagField},
		attributes: map[string]string{
			"name": "name", "model_id": "model_id", "model_type": "model_type", "source_run_id": "source_run_id",
		},
	}
)

func (r *run) fields() searchable {
	others := fieldsOf(r.info(), r.params, r.tags)
	return func(f field) any {
		if p, ok := r.latest[f.name]; ok && f.kind == metricField {
			return p.value
		}
		return others(f)
	}
}

// A runSearch is the result of a search, from which its further pages are cut.
type runSearch struct {
	question string
	ids      []string
}

func (a *api) searchRuns(q *request) (object, error) {
	question := fmt.Sprintf("%q %q %q %q", q.ExperimentIDs, q.Filter, q.OrderBy, q.RunViewType)
	if q.PageToken == "" || question != a.lastSearch.question {
		ids, err := a.matchingRuns(q)
		if err != nil {
			return nil, err
		}
		a.lastSearch = runSearch{question: question, ids: ids}
	}
	ids, answer, err := pageOf(a.lastSearch.ids, q)
	if err != nil {
		return nil, err
	}
	runs := []object{}
	for _, id := range ids {
		r, err := a.backend.run(id)
		if isGone(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		runs = append(runs, r.json())
	}
	answer["runs"] = runs
	return answer, nil
}

// isGone reports whether a look-up failed since `sweep rm` has removed the run.
func isGone(err error) bool {
	_, isOurs := errors.AsType[*apiError](err)
	return isOurs
}

func (a *api) matchingRuns(q *request) ([]string, error) {
	search, err := newQuery[string](runSchema, q, "start_time DESC")
	if err != nil {
		return nil, err
	}
	all, err := a.experiments()
	if err != nil {
		return nil, err
	}
	for _, e := range all {
		if !slices.Contains(q.ExperimentIDs, e.ID) {
			continue
		}
		err := a.backend.eachRun(e, func(r *run) {
			if isInView(q.RunViewType, r.deleted) {
				search.offer(r.id, r.fields())
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return search.results(), nil
}

func (a *api) searchExperiments(q *request) (object, error) {
	search, err := newQuery[object](experimentSchema, q)
	if err != nil {
		return nil, err
	}
	all, err := a.experiments()
	if err != nil {
		return nil, err
	}
	for _, listed := range all {
		e, err := a.withDetails(listed)
		if err != nil {
			return nil, err
		}
		if isInView(q.ViewType, e.Deleted) {
			search.offer(e.json(), fieldsOf(e.json(), nil, e.Tags))
		}
	}
	return answerWithPage("experiments", search.results(), q)
}

func (a *api) searchModels(q *request) (object, error) {
	search, err := newQuery[object](modelSchema, q)
	if err != nil {
		return nil, err
	}
	s, err := a.backend.shelf(false)
	if err != nil {
		return nil, err
	}
	all, err := allItems[model](s, modelItems)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(m, n model) int { return m.Created.Compare(n.Created) })
	for _, m := range all {
		if !slices.Contains(q.ExperimentIDs, m.Experiment) {
			continue
		}
		if _, err := a.folder(m.Run, false); !isGone(err) {
			search.offer(m.json(), fieldsOf(m.info(), m.Params, m.Tags))
		}
	}
	return answerWithPage("models", search.results(), q)
}

func answerWithPage(name string, all []object, q *request) (object, error) {
	page, answer, err := pageOf(all, q)
	if err != nil {
		return nil, err
	}
	answer[name] = page
	return answer, nil
}
