package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/support/secret"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// This file holds what `sweep start` does only for a program.

// prepareProgram decides what becomes of the finished runs, once this process has the sweep to itself.
func (s *starter) prepareProgram(db *database.DB, claim *database.Claim) error {
	if err := s.chooseVersion(db, claim); err != nil {
		return err
	}
	unreadable, err := s.programs.Reread(claim, db.Files)
	if unreadable > 0 {
		advise("The pattern has changed, and the output of " + words.Count(unreadable, "run") +
			" was not kept in full, so those run again.")
	}
	return err
}

// firstReading shows what was read from the first run that completes, so that a misreading is seen early.
func firstReading(spec *sweepfile.Spec) func(engine.Ending) {
	var once sync.Once
	return func(ending engine.Ending) {
		if ending.Status != record.Completed {
			return
		}
		once.Do(func() {
			o := spec.Objectives[0].Resolve(ending.Summary.Names())
			stats, _ := ending.Summary.Find(o.Metric)
			say("Ranking by the %s. Run %d scored %s, %s",
				o, ending.Run.ID, answer.Short(o.Score(stats)), scoreProvenance(o, stats))
			for _, other := range spec.Objectives[1:].Resolve(ending.Summary.Names()) {
				sayOtherReading(other, ending)
			}
			if others := spec.Objectives[0].PassedOver(ending.Summary.Names()); len(others) > 0 {
				advise(fmt.Sprintf("%s seems to be the training loss. If the evaluation is %s, set metric to that.",
					o.Metric, words.List(others)))
			}
			if spec.Prune != nil && stats.Points <= spec.Prune.First {
				advise(fmt.Sprintf("Pruning can never act: it first compares after %s of %s, "+
					"and that run made %d in all.",
					words.Count(spec.Prune.First, "report"), o.Metric, stats.Points))
			}
		})
	}
}

// scoreProvenance says where a score came from. Only the last printed line is kept, which need not be the best.
func scoreProvenance(o objective.Objective, stats record.Stats) string {
	best := o.Best(stats)
	if !o.AtBest || stats.Source != record.Output || best == stats.Last || len(stats.Folds) > 1 {
		return answer.Provenance(stats)
	}
	return fmt.Sprintf("at step %d of its output, which ends with: %s", best.Step, words.Line(stats.Line))
}

func sayOtherReading(o objective.Objective, ending engine.Ending) {
	aim := "Also by the " + o.String()
	if o.IsLimit() {
		aim = "Requiring " + o.Condition()
	}
	stats, _ := ending.Summary.Find(o.Metric)
	say("%s. Run %d scored %s, %s", aim, ending.Run.ID, answer.Short(o.Score(stats)), scoreProvenance(o, stats))
}

func firstFailures(ctx context.Context, r *database.Reader, problem int64) ([]engine.Failure, error) {
	const shown = 3
	ids, err := r.RunIDs(ctx, database.Filter{Problems: []int64{problem}, Status: string(record.Failed)})
	if err != nil {
		return nil, err
	}
	var failures []engine.Failure
	for _, id := range ids[:min(len(ids), shown)] {
		run, err := r.Run(ctx, id)
		if err != nil {
			return nil, err
		}
		failures = append(failures, engine.Failure{Run: id, UID: run.UID, Reason: run.Text("error")})
	}
	return failures, nil
}

// showFailures prints the reasons, and the end of each run's output where that differs from the one before.
func showFailures(files database.Files, failures []engine.Failure, secrets *secret.Masker) {
	const lines = 15
	shown := ""
	for _, failure := range failures {
		say("Run %d failed: %s", failure.Run, secrets.Text(failure.Reason))
		log, _ := os.ReadFile(files.Log(failure.UID)) // it may have printed nothing
		if tail := program.LastLines(string(log), lines); tail != shown && tail != "" {
			say("  | %s", strings.ReplaceAll(secrets.Text(tail), "\n", "\n  | "))
			shown = tail
		}
	}
}
