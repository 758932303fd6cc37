package slurm

import "github.com/sweep/sweep/sweep"

// This file is all that frames, writers and watchers know of events and attempts.

type (
	event   = sweep.Event
	attempt = sweep.Attempt
)

func isStart(e event) bool {
	return !e.Started.IsZero()
}

func isResult(e event) bool {
	return e.Result != nil
}

// failureOf returns the reason, if the event is the result of a run that failed.
func failureOf(e event) (reason string, failed bool) {
	if !isResult(e) || e.Result.Status != sweep.Failed {
		return "", false
	}
	return e.Result.Error, true
}

func isPending(a *attempt) bool {
	return a.Status == sweep.Pending
}

func isBuiltIn(a *attempt) bool {
	return a.Problem.StateBytes != nil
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
	if isResult(e) {
		a.Seconds = e.Result.Seconds
	}
}

// endsAttempt tells whether an event that is no failure ends its attempt. Only the starting process prunes a program.
func endsAttempt(a *attempt, e event) bool {
	return isResult(e) && (isBuiltIn(a) || e.Result.Status != sweep.Pruned)
}

func endAsOnNode(a *attempt, result event) {
	a.End(sweep.Outcome{Status: result.Result.Status})
}

func endAsFailed(a *attempt, cause error) {
	a.End(sweep.Outcome{Err: cause})
}

// endAsPruned ends an attempt that is stopped.
func endAsPruned(a *attempt) {
	a.End(sweep.Outcome{})
}
