package mlflow

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/input"
)

// An api answers requests from one backend.
type api struct {
	mutex   sync.Mutex
	backend backend
	found   found
}

type object = map[string]any

var calls = map[string]func(*api, *request) (object, error){
	"GET experiments/get":                 (*api).getExperiment,
	"GET experiments/get-by-name":         (*api).getExperiment,
	"POST experiments/create":             (*api).createExperiment,
	"POST experiments/search":             (*api).searchExperiments,
	"POST runs/create":                    (*api).createRun,
	"GET runs/get":                        (*api).getRun,
	"POST runs/update":                    (*api).updateRun,
	"POST runs/log-batch":                 (*api).logBatch,
	"POST runs/log-metric":                (*api).logMetric,
	"POST runs/log-parameter":             (*api).logParameter,
	"POST runs/set-tag":                   (*api).setTag,
	"POST runs/search":                    (*api).searchRuns,
	"GET metrics/get-history":             (*api).getHistory,
	"POST logged-models":                  (*api).createModel,
	"GET logged-models/{model}":           (*api).getModel,
	"PATCH logged-models/{model}":         (*api).getModel,
	"PATCH logged-models/{model}/tags":    (*api).getModel,
	"POST logged-models/{model}/params":   accept,
	"POST logged-models/search":           accept,
	"POST runs/log-inputs":                accept,
	"POST runs/outputs":                   accept,
	"POST runs/log-model":                 accept,
	"POST experiments/set-experiment-tag": accept,
}

// accept answers a call that only links data sets and models to each other. Such links are not kept.
func accept(*api, *request) (object, error) { return object{}, nil }

// newHandler serves the calls under the prefix, each from the api that find returns.
func newHandler(prefix string, find func(*http.Request) *api) http.Handler {
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*api, http.ResponseWriter, *http.Request) (object, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			result, err := object(nil), notFound("this address belongs to a run that has ended")
			if a := find(r); a != nil {
				result, err = answer(a, w, r)
			}
			respond(w, result, err)
		})
	}
	for pattern, call := range calls {
		method, path, _ := strings.Cut(pattern, " ")
		handle(method+" "+prefix+"/api/2.0/mlflow/"+path, func(a *api, w http.ResponseWriter, r *http.Request) (object, error) {
			q, err := readRequest(w, r)
			if err != nil {
				return nil, err
			}
			a.mutex.Lock()
			defer a.mutex.Unlock()
			return call(a, q)
		})
	}
	files := prefix + "/api/2.0/mlflow-artifacts/artifacts"
	handle("PUT "+files+"/{path...}", (*api).upload)
	handle("GET "+files+"/{path...}", (*api).download)
	handle("GET "+files, (*api).listFiles)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_, call, _ := strings.Cut(r.URL.Path, "/api/")
		respond(w, nil, &apiError{http.StatusNotFound, "ENDPOINT_NOT_FOUND", "sweep answers MLflow's calls for logging runs, and not " + r.Method + " /api/" + call})
	})
	return mux
}

// respond writes nothing for a nil result without an error: the call has answered by itself.
func respond(w http.ResponseWriter, result object, err error) {
	if result == nil && err == nil {
		return
	}
	w.Header().Set("Content-Type", "application/json")
	var body any = result
	if err != nil {
		failure, ok := errors.AsType[*apiError](err)
		if _, isInput := errors.AsType[input.Error](err); isInput {
			failure = &apiError{http.StatusBadRequest, invalidCode, err.Error()}
		} else if !ok {
			failure = &apiError{http.StatusInternalServerError, "INTERNAL_ERROR", err.Error()}
		}
		w.WriteHeader(failure.status)
		body = failure
	}
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

// defaultExperiment is MLflow's experiment 0, which exists without being created.
const defaultExperiment = "Default"

func (e experiment) json() object {
	return object{"experiment_id": idText(e.id), "name": e.name, "lifecycle_stage": "active", "artifact_location": "mlflow-artifacts:/"}
}

func (a *api) findExperiment(id, name string) (experiment, error) {
	if id == "0" {
		name = defaultExperiment
	}
	all, err := a.backend.experiments()
	switch i := slices.IndexFunc(all, func(e experiment) bool { return idText(e.id) == id || e.name == name }); {
	case err != nil:
		return experiment{}, err
	case i >= 0:
		return all[i], nil
	case name == defaultExperiment:
		return experiment{0, name}, nil
	}
	return experiment{}, notFound("there is no experiment %q", id+name)
}

func (a *api) getExperiment(q *request) (object, error) {
	e, err := a.findExperiment(q.ExperimentID, q.ExperimentName)
	return object{"experiment": e.json()}, err
}

func (a *api) createExperiment(q *request) (object, error) {
	if q.Name == "" {
		return nil, invalid("an experiment needs a name")
	}
	if _, err := a.findExperiment("", q.Name); err == nil {
		return nil, &apiError{http.StatusBadRequest, "RESOURCE_ALREADY_EXISTS", "the experiment " + q.Name + " exists"}
	}
	id, err := a.backend.addExperiment(q.Name)
	return object{"experiment_id": idText(id)}, err
}

func (a *api) searchExperiments(q *request) (object, error) {
	if q.Filter != "" {
		return nil, invalid("sweep lists experiments without a filter")
	}
	all, err := a.backend.experiments()
	found := []object{}
	for _, e := range all {
		found = append(found, e.json())
	}
	return object{"experiments": found}, err
}
