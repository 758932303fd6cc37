// Package mlflow stands in for an MLflow tracking server. A Source captures the programs that sweep starts,
// and a Server those that are started by hand. Both answer the same calls, each from its own backend.
package mlflow

import (
	"fmt"
	"net/http"
)

// A backend keeps what clients log. One method is called at a time, and those that write return once it is on disk.
type backend interface {
	// experiments returns their ids and names. The rest is on the shelf.
	experiments() ([]experiment, error)
	// unlisted answers for an id that no experiment has.
	unlisted(id string) (experiment, error)
	addExperiment(name string) (id string, err error)
	// changeExperiment is called before a new name or stage goes on the shelf, and may refuse it.
	changeExperiment(e experiment) error

	// addRun gives the run its id.
	addRun(r *run) error
	run(id string) (*run, error)
	runToChange(id string) (*run, error)
	// eachRun may leave out the steps and times of the latest points.
	eachRun(e experiment, visit func(*run)) error
	// saveState stores the run's status, end and stage.
	saveState(r *run) error
	log(r *run, b batch) error
	deleteTag(r *run, key string) error
	// history returns up to n points, from a step on.
	history(run, key string, from int64, n int) ([]point, error)

	// folder returns the folder of a run's files.
	folder(run string, toWrite bool) (string, error)
	shelf(toWrite bool) (shelf, error)
}

// An apiError is an error in MLflow's format. Clients retry 5xx for minutes, so lasting ones are 4xx.
type apiError struct {
	status  int
	Code    string `json:"error_code"`
	Message string `json:"message"`
}

func (e *apiError) Error() string { return e.Message }

func notFound(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	return &apiError{status: http.StatusNotFound, Code: "RESOURCE_DOES_NOT_EXIST", Message: message}
}

func invalid(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	return &apiError{status: http.StatusBadRequest, Code: "INVALID_PARAMETER_VALUE", Message: message}
}
