package mlflow

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/input"
)

// An api answers MLflow's REST calls from one backend.
type api struct {
	mutex      sync.Mutex // guards the backend and what follows
	backend    backend
	lastSearch runSearch
}

type object = map[string]any

type call func(*api, *request) (object, error)

var calls = map[string]call{
	"GET experiments/get":                    (*api).getExperiment,
	"GET experiments/get-by-name":            (*api).getExperimentByName,
	"POST experiments/create":                (*api).createExperiment,
	"POST experiments/update":                (*api).renameExperiment,
	"POST experiments/delete":                (*api).deleteExperiment,
	"POST experiments/restore":               (*api).restoreExperiment,
	"POST experiments/set-experiment-tag":    (*api).setExperimentTag,
	"POST experiments/delete-experiment-tag": (*api).deleteExperimentTag,
	"POST experiments/search":                (*api).searchExperiments,

	"POST runs/create":        (*api).createRun,
	"GET runs/get":            (*api).getRun,
	"POST runs/update":        (*api).updateRun,
	"POST runs/delete":        (*api).deleteRun,
	"POST runs/restore":       (*api).restoreRun,
	"POST runs/log-batch":     (*api).logBatch,
	"POST runs/log-metric":    (*api).logMetric,
	"POST runs/log-parameter": (*api).logParameter,
	"POST runs/set-tag":       (*api).setTag,
	"POST runs/delete-tag":    (*api).deleteTag,
	"POST runs/search":        (*api).searchRuns,
	"POST runs/log-inputs":    (*api).ignoreLink,
	"POST runs/outputs":       (*api).ignoreLink,
	"POST runs/log-model":     (*api).ignoreLink,

	"POST logged-models":                (*api).createModel,
	"GET logged-models/{model}":         (*api).getModel,
	"PATCH logged-models/{model}":       (*api).updateModel,
	"PATCH logged-models/{model}/tags":  (*api).updateModel,
	"POST logged-models/{model}/params": (*api).updateModel,
	"POST logged-models/search":         (*api).searchModels,
}

const (
	trackingPath = "/api/2.0/mlflow/"
	filesPath    = "/api/2.0/mlflow-artifacts/artifacts"
)

// handler serves the calls. The advice ends the error for any other.
func (a *api) handler(advice string) http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range calls {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" "+trackingPath+path, a.serve(answer))
	}
	mux.Handle("GET "+trackingPath+"metrics/get-history", endpoint(a.getHistory))
	mux.Handle("PUT "+filesPath+"/{path...}", endpoint(a.upload))
	mux.Handle("GET "+filesPath+"/{path...}", endpoint(a.download))
	mux.Handle("GET "+filesPath, endpoint(a.listFiles))
	mux.Handle("/", endpoint(func(_ http.ResponseWriter, r *http.Request) error {
		message := "sweep answers MLflow's calls for logging runs, and not " + r.Method + " " + r.URL.Path + advice
		return &apiError{status: http.StatusNotFound, Code: "ENDPOINT_NOT_FOUND", Message: message}
	}))
	return mux
}

func (a *api) serve(answer call) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		q, err := readRequest(w, r)
		if err != nil {
			return err
		}
		result, err := a.locked(answer, q)
		if err != nil {
			return err
		}
		writeJSON(w, http.StatusOK, result)
		return nil
	}
}

func (a *api) locked(answer call, q *request) (object, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return answer(a, q)
}

// ignoreLink answers a call that only links data sets, models and runs to each other.
func (a *api) ignoreLink(*request) (object, error) { return object{}, nil }

// An endpoint either writes its answer or returns an error.
type endpoint func(http.ResponseWriter, *http.Request) error

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := e(w, r)
	if err == nil {
		return
	}
	if _, isInput := errors.AsType[input.Error](err); isInput {
		err = invalid("%v", err)
	}
	failure, isOurs := errors.AsType[*apiError](err)
	if !isOurs {
		failure = &apiError{status: http.StatusInternalServerError, Code: "INTERNAL_ERROR", Message: err.Error()}
	}
	writeJSON(w, failure.status, failure)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
