// Package lightning captures what a LightningModule logs, whichever loggers its Trainer has.
package lightning

import (
	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/capture/inject"
)

// journalVariable turns on the hook in inject/python/_sweep_lightning.py.
const journalVariable = "SWEEP_LIGHTNING_JOURNAL"

// A Source is the capture.Source for Lightning. The zero value is ready.
type Source struct {
	hooks inject.Hooks
}

// Attach follows one start of a run.
func (s *Source) Attach(run capture.Run) (env []string, detach func() error, err error) {
	journal, env, err := s.hooks.Attach(journalVariable, run.Env)
	if err != nil {
		run.Announce("Lightning's metrics are not captured: " + err.Error())
		return nil, func() error { return nil }, nil
	}
	var logged history
	var reporter curves.Reporter
	report := func() {
		if changes := reporter.Changes(logged.names()); len(changes) > 0 {
			run.Sink.Report(changes...)
		}
	}
	stop := inject.Poll(func() {
		inject.Read(journal, logged.add)
		report()
	})
	detach = func() error {
		stop()
		inject.Read(journal, logged.add)
		if failure := journal.Close(); failure != "" {
			reason := "some of Lightning's metrics could not be captured: " + failure
			run.Announce(reason)
			logged.distrust(reason)
		}
		report()
		return nil
	}
	return env, detach, nil
}

// Close removes the temporary files.
func (s *Source) Close() error { return s.hooks.Close() }
