// Package mlflow answers the part of MLflow's tracking API that logging and autologging call.
package mlflow

import (
	"fmt"
	"net/http"
	"time"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A backend keeps what clients log. The handler calls one method at a time.
type backend interface {
	experiments() ([]experiment, error)
	addExperiment(name string) (int64, error)
	addRun(experiment int64) (int64, error)
	// eachRun may leave out the steps of the metrics.
	eachRun(experiment int64, visit func(*record)) error
	run(id int64) (*record, error)
	history(id int64, metric string) (sweep.Series, error)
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

// A record is one run as MLflow sees it.
type record struct {
	id, experiment int64
	status         string
	start, end     time.Time
	params, tags   map[string]string
	tally          sweep.Tally
}

func newRecord(id, experiment int64, status string, start time.Time) *record {
	return &record{id: id, experiment: experiment, status: status, start: start, params: map[string]string{}, tags: map[string]string{}}
}

// A Batch is what one request logs.
type Batch struct {
	Series []sweep.Series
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
