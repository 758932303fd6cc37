package main

import (
	"fmt"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// This file decides whether a program's earlier runs count, when it would not run in the same way today.

// A drift is how today's runs would differ from those of the latest version.
type drift struct {
	database.Version
	code *record.Code

	// These four are about the finished runs.
	files      []string
	respelled  []program.Respelling
	gainsSeeds bool // they were told no seed, so none of them is seed 0
	losesSeeds bool

	stale []database.EarlierRun // unfinished, and begun in another way
}

func (s *starter) findDrift(db *database.DB) (*drift, error) {
	spec := s.sweep.Spec
	d := &drift{code: s.programs.Code()}
	version, err := db.Version(spec, d.code.Hash)
	d.Version = version
	if err != nil || len(version.Runs) == 0 {
		return d, err
	}
	then, err := sweepfile.Parse(spec.Path, version.Spec)
	if err != nil { // an earlier release may have allowed more
		then = spec
	}
	changes := map[*record.Code][]string{}
	for _, run := range version.Runs {
		if _, known := changes[run.Code]; !known {
			changes[run.Code] = program.Changed(d.code, []record.Code{*run.Code})
		}
		files := changes[run.Code]
		if run.IsKept {
			files = nil
			run.Command = nil
		}
		d.add(run, files, program.Respellings(spec, then, param.FromJSON(run.Params), run.Seed, run.Command))
		d.losesSeeds = d.losesSeeds || run.IsFinished() && program.PassesSeed(then) && !program.PassesSeed(spec)
	}
	d.gainsSeeds = program.PassesSeed(spec) && !program.PassesSeed(then)
	return d, nil
}

func (d *drift) add(run database.EarlierRun, files []string, respelled []program.Respelling) {
	switch {
	case len(files) == 0 && len(respelled) == 0:
	case run.IsFinished():
		d.files = lists.Distinct(append(d.files, files...))
		d.respelled = lists.Distinct(append(d.respelled, respelled...))
	default:
		d.stale = append(d.stale, run)
	}
}

// reason returns why the finished runs may no longer count, or "".
func (d *drift) reason() string {
	switch {
	case len(d.files) > 0:
		return "the code has changed since this sweep's finished runs: " + words.List(d.files)
	case len(d.respelled) > 0:
		r := d.respelled[0]
		return fmt.Sprintf("this sweep's finished runs got %s=%s, which is now passed as %s", r.Name, r.Was, r.Is)
	case d.losesSeeds:
		return "this sweep's finished runs were told their seed, and without seeds new ones are not"
	}
	return ""
}

// chooseVersion asks the user if the program would no longer run as its finished runs did.
func (s *starter) chooseVersion(db *database.DB, claim *database.Claim) error {
	d, err := s.findDrift(db)
	if err != nil {
		return err
	}
	s.programs.Expected = d.code
	problem := s.sweep.Problems[0]
	const choice = "Pass --keep if they still count, or --rerun to run everything as a new version."
	switch reason := d.reason(); {
	case s.c.Bool("keep"):
		return db.KeepFor(s.sweep.Spec, d.code.Hash)
	case d.gainsSeeds:
		advise("The earlier runs were told no seed, so all seeds run as a new version.")
		problem.NewVersion = true
	case s.c.Bool("rerun"): // while a version is unfinished, the same command must resume it
		problem.NewVersion = reason != "" || d.Over
	case reason != "" && s.isHarmless(d):
		advise("Note that " + reason + ". " + choice)
	case reason != "":
		return usage("%s\n%s", reason, choice)
	}
	if problem.NewVersion {
		return nil
	}
	return s.startAfresh(claim, d.stale)
}

// isHarmless reports whether all that differs is the spelling of values that every run had, and nothing is to run.
// The runs are then ranked among their like, and stay so.
func (s *starter) isHarmless(d *drift) bool {
	for _, branch := range s.sweep.Problems[0].Space.Branches {
		for _, r := range d.respelled {
			if scalar.Text(branch.Fixed[r.Name]) != r.Was {
				return false
			}
		}
	}
	asksForMore := s.c.Command.Name != "start" || s.c.Bool("retry-failed") || d.Spec != s.sweep.Spec.Text
	return len(d.files) == 0 && d.Over && !asksForMore
}

// startAfresh keeps the runs that will start again from resuming with what other code has left.
func (s *starter) startAfresh(claim *database.Claim, stale []database.EarlierRun) error {
	var runs []*record.Run
	for _, run := range stale {
		if run.Status != record.Failed || s.c.Bool("retry-failed") {
			runs = append(runs, &run.Run)
		}
	}
	aside, err := claim.StartAfresh(runs)
	if len(aside) > 0 {
		advise(fmt.Sprintf("The code has changed, so each unfinished run starts in an empty folder. "+
			"The files of %s were set aside, as in %s.", words.Count(len(aside), "run"), aside[0]))
	}
	return err
}

// warnOfMixedCode tells of an edit that was made while the sweep ran.
func (s *starter) warnOfMixedCode(db *database.DB) error {
	d, err := s.findDrift(db)
	if len(d.files) > 0 {
		advise("The code changed while the sweep ran (" + words.List(d.files) + "), " +
			"so its runs may not be comparable. " +
			"Start again with --rerun to repeat them, or with --keep if they count.")
	}
	return err
}
