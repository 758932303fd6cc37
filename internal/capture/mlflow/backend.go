// Package mlflow answers the part of MLflow's tracking API that logging and autologging call.
package mlflow

import (
	"fmt"
	"net/http"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// A backend keeps what clients log. The handler calls one method at a time.
type backend interface {
	experiments() ([]experiment, error)
	addExperiment(name string) (int64, error)
	addRun(experiment int64) (int64, error)
	// eachRun may leave out the steps of the metrics.
	eachRun(experiment int64, visit func(*runState)) error
	run(id int64) (*runState, error)
	history(id int64, metric string) (record.Series, error)
	// log returns once the batch is on disk.
	log(id int64, batch Batch) error
	setStatus(id int64, status string) error
	// folder returns the folder for a run's files.
	folder(id int64, toWrite bool) (string, error)
}

type experiment struct {
	id   int64
	name string
}

// A runState is one run as MLflow sees it.
type runState struct {
	id, experiment int64
	status         string
	start, end     time.Time
	params, tags   map[string]string
	tally          record.Summarizer
}

func newRecord(id, experiment int64, status string, start time.Time) *runState {
	return &runState{id: id, experiment: experiment, status: status, start: start, params: map[string]string{}, tags: map[string]string{}}
}

// A Batch is what one request logs.
type Batch struct {
	Series []record.Series
	Params param.Values
	Tags   map[string]string
}

// An apiError is an error in MLflow's format. Clients retry 5xx for minutes, so lasting ones are 4xx.
type apiError struct {
	status  int
	Code    string `json:"error_code"`
	Message string `json:"message"`
}

func (e *apiError) Error() string { return e.Message }

func notFound(format string, args ...any) error {
	return &apiError{http.StatusNotFound, "RESOURCE_DOES_NOT_EXIST", fmt.Sprintf(format, args...)}
}

const invalidCode = "INVALID_PARAMETER_VALUE"

func invalid(format string, args ...any) error {
	return &apiError{http.StatusBadRequest, invalidCode, fmt.Sprintf(format, args...)}
}
