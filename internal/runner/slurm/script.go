package slurm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// reservedOptions are the sbatch options that the runner sets itself, or could not work with.
var reservedOptions = []string{
	"--array", "--job-name", "--output", "--error", "--chdir", "--wait", "--wrap", "--test-only",
}

func checkNotReserved(option string) error {
	name, _, _ := strings.Cut(option, "=")
	if slices.Contains(reservedOptions, name) {
		return fmt.Errorf("sweep sets %s itself", name)
	}
	return nil
}

// checkQuotable refuses an option that an #SBATCH line cannot hold.
func checkQuotable(option string) error {
	hasControl := option != words.Line(option)
	hasBothQuotes := strings.Contains(option, `"`) && strings.Contains(option, "'")
	if hasControl || hasBothQuotes {
		return fmt.Errorf("the sbatch option %q holds a control character, or both kinds of quotes", option)
	}
	return nil
}

// quoteOption quotes the value of --name=value by the rules of an #SBATCH line, which are not the shell's.
func quoteOption(option string) string {
	name, value, _ := strings.Cut(option, "=")
	if !strings.ContainsAny(value, ` #"'\`) {
		return option
	}
	quote := `"`
	if strings.Contains(value, `"`) {
		quote = "'"
	}
	return name + "=" + quote + strings.ReplaceAll(value, `\`, `\\`) + quote
}

// A batchScript is what Slurm runs for each task of a batch.
type batchScript struct {
	options     []string // for sbatch, as --name=value
	setup       []string // the user's shell lines
	workFolder  string
	binary      string
	batchFolder string
}

func (s batchScript) String() string {
	lines := []string{"#!/bin/bash", "#SBATCH --nodes=1", "#SBATCH --ntasks=1"}
	for _, option := range s.options {
		lines = append(lines, "#SBATCH "+quoteOption(option))
	}
	lines = append(lines, "set -e", "cd "+words.Shell(s.workFolder))
	lines = append(lines, s.setup...)
	lines = append(lines, "exec "+words.Shell(s.binary, JobCommand, s.batchFolder)+`/"${SLURM_ARRAY_TASK_ID:-0}"`)
	return strings.Join(lines, "\n") + "\n"
}
