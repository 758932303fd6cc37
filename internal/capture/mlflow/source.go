package mlflow

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/inject"
	"github.com/sweep/sweep/internal/capture/loopback"
)

const (
	howToTurnOff = "leave mlflow out of `capture` (`--capture` for track)"
	takeOver     = "sweep is recording MLflow's calls, and nothing is sent to your tracking server or mlruns; " +
		"to turn this off, " + howToTurnOff + "."
	ownServer = "the program chooses its own MLflow tracking URI, so sweep does not see what it logs there; " +
		"remove its set_tracking_uri or tracking_uri, or give it the value of MLFLOW_TRACKING_URI."
	// standIn ends the errors that a program would not have met without us.
	standIn = "; sweep stands in for the tracking server, and to use your own, " + howToTurnOff
)

// A Source captures the MLflow calls of programs. Each gets a tracking address of its own, so whatever it logs lands
// in its run, under any experiment's name. The zero value is ready.
type Source struct {
	server loopback.Server
	hooks  inject.Hooks
}

var _ capture.Source = (*Source)(nil)

// Attach points the program's MLflow client at us.
func (s *Source) Attach(run capture.Run) (env []string, detach func() error, err error) {
	journal, hookEnv, err := s.hooks.Attach("SWEEP_MLFLOW_JOURNAL", run.Env)
	if err != nil {
		return nil, nil, err
	}
	backend, err := newProgram(run)
	if err != nil {
		return nil, nil, err
	}
	handler := sync.OnceValue(func() http.Handler {
		run.Announce(takeOver)
		return (&api{backend: backend}).handler(standIn)
	})
	address, stopServing, err := s.server.Attach(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler().ServeHTTP(w, r)
	}))
	if err != nil {
		return nil, nil, err
	}
	detach = func() error {
		stopServing()
		backend.reportPutOff()
		inject.Read(journal, func(struct{}) { run.Announce(ownServer) })
		journal.Close() // a hook that failed costs only that message
		return nil
	}
	return slices.Concat(hookEnv, environment(run.Env, address)), detach, nil
}

// ownServerSettings are for the user's own server, and would keep a client from talking to us.
var ownServerSettings = []string{"MLFLOW_TRACKING_AWS_SIGV4", "MLFLOW_ENABLE_PROXY_MULTIPART_UPLOAD"}

func environment(inherited []string, address string) []string {
	env := append(loopback.BypassProxy(inherited),
		"MLFLOW_TRACKING_URI="+address,
		"SWEEP_MLFLOW_URI="+address, // for the hook, since set_tracking_uri changes the other
		"MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT=true",
	)
	for _, name := range ownServerSettings {
		if loopback.Getenv(inherited, name) != "" {
			env = append(env, name+"=false")
		}
	}
	return env
}

// Close stops listening.
func (s *Source) Close() error { return errors.Join(s.server.Close(), s.hooks.Close()) }
