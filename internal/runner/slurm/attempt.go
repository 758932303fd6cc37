package slurm

import (
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
)

// This file is all that frames, writers and watchers know of events and attempts.

type (
	event   = record.Event
	attempt = engine.Attempt
)

func isStart(e event) bool {
	return !e.Started.IsZero()
}

func isResult(e event) bool {
	return e.End != nil
}

// failureOf returns the reason, if the event is the result of a run that failed.
func failureOf(e event) (reason string, failed bool) {
	if !isResult(e) || e.End.Outcome != record.Errored {
		return "", false
	}
	return e.End.Error, true
}

func isPending(a *attempt) bool {
	return a.Status == record.Pending
}

func isBuiltIn(a *attempt) bool {
	return a.Problem.Repeatable
}

// replay does to an attempt what was done to its counterpart on the node, short of ending it.
func replay(a *attempt, e event) {
	if isStart(e) {
		a.Begin(e.Origin)
	}
	if len(e.Logged) > 0 || len(e.Tags) > 0 {
		a.Note(e.Logged, e.Tags)
	}
	if len(e.Series) > 0 {
		a.Report(e.Series...)
	}
	if e.Notice != "" {
		a.Announce(e.Notice)
	}
	if isResult(e) {
		a.Seconds = e.End.Seconds
	}
}

// endsAttempt tells whether an event that is no failure ends its attempt. Only the starting process prunes a program.
func endsAttempt(a *attempt, e event) bool {
	return isResult(e) && (isBuiltIn(a) || e.End.Outcome != record.Stopped)
}

func endAsOnNode(a *attempt, result event) {
	a.End(*result.End)
}

func endAsFailed(a *attempt, cause error) {
	a.End(record.EndOf(cause))
}

// endAsPruned ends an attempt that is stopped.
func endAsPruned(a *attempt) {
	a.End(record.End{Outcome: record.Stopped})
}
