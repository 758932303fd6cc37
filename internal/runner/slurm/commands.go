package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/sweep"
)

// call runs one of Slurm's commands. Its error is Slurm's own message.
func call(ctx context.Context, folder, name string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, name, args...)
	// A user's defaults for these commands could hide jobs from us, or spare them.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_")
	})
	var message bytes.Buffer
	command.Dir, command.Stderr = folder, &message
	output, err := command.Output()
	if text := strings.TrimSpace(message.String()); err != nil && text != "" {
		err = errors.New(text)
	}
	return string(output), err
}

// passing matches the refusals that waiting cures: a full queue, or a controller that is away.
var passing = words.Pattern(`(?i)MaxSubmit|GrpSubmit|temporarily|Unable to contact|timed out|Zero Bytes|Connection (refused|reset)|standby mode`)

var arraySetting = words.Pattern(`(?m)^MaxArraySize\s*=\s*(\d+)|max_array_tasks=(\d+)`)

// arrayLimit returns the most tasks that an array may have, or 0 if the cluster allows no arrays.
func arrayLimit(ctx context.Context) int {
	limit := 1000
	config, _ := call(ctx, "", "scontrol", "show", "config") // if it is away, sbatch will say so
	for _, match := range arraySetting().FindAllStringSubmatch(config, -1) {
		n, _ := strconv.Atoi(match[1] + match[2])
		limit = min(limit, n)
	}
	return limit
}

// A sighting is a task as squeue shows it.
type sighting struct{ id, state string }

// look returns the named batches' tasks that Slurm still remembers, by task.key.
func look(ctx context.Context, batches []string) (map[string]sighting, error) {
	output, err := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--states=all", "--name="+strings.Join(batches, ","), "--format=%j|%K|%i|%T")
	found := map[string]sighting{}
	for line := range strings.Lines(output) {
		if fields := strings.Split(strings.TrimSpace(line), "|"); len(fields) == 4 {
			index, _ := strconv.Atoi(fields[1]) // a job that is no array is task 0
			found[task{batch: fields[0], index: index}.key()] = sighting{fields[2], fields[3]}
		}
	}
	return found, err
}

func (t task) key() string { return t.batch + "/" + strconv.Itoa(t.index) }

// isOver reports whether a state is final. "" stands for a job that Slurm has forgotten.
func isOver(state string) bool {
	return slices.Contains([]string{
		"", "COMPLETED", "CANCELLED", "FAILED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE", "REVOKED", "SPECIAL_EXIT",
	}, state)
}

// ownOptions are the sbatch options that the runner sets itself.
var ownOptions = []string{"--array", "--job-name", "--output", "--error", "--chdir", "--wait", "--wrap", "--test-only"}

func checkOptions(spec *sweep.Spec) error {
	for _, option := range spec.Slurm.Options {
		if name, _, _ := strings.Cut(option, "="); slices.Contains(ownOptions, name) {
			return spec.Blame(fmt.Errorf("sweep sets %s itself", name), "slurm", "options")
		}
		if option != words.Line(option) || strings.Contains(option, `"`) && strings.Contains(option, "'") {
			return spec.Blame(fmt.Errorf("the sbatch option %q holds a control character, or both kinds of quotes", option), "slurm")
		}
	}
	if spec.GPUs != nil {
		return spec.Blame(errors.New("on a cluster Slurm hands out the devices; ask for them with gpus under [slurm]"), "gpus")
	}
	return nil
}

// Script returns the batch script. Parameter values never enter it, and paths only in quotes.
func Script(spec *sweep.Spec, workFolder, binary, batchFolder string) string {
	lines := []string{"#!/bin/bash", "#SBATCH --nodes=1", "#SBATCH --ntasks=1"}
	for _, option := range spec.Slurm.Options {
		if name, value, _ := strings.Cut(option, "="); strings.ContainsAny(value, ` #"'\`) {
			quote := pick.If(strings.Contains(value, `"`), "'", `"`)
			option = name + "=" + quote + strings.ReplaceAll(value, `\`, `\\`) + quote
		}
		lines = append(lines, "#SBATCH "+option)
	}
	lines = append(lines, "set -e", "cd "+words.Shell(workFolder))
	lines = append(lines, spec.Slurm.Setup...)
	lines = append(lines, "exec "+words.Shell(binary, JobCommand, batchFolder)+`/"${SLURM_ARRAY_TASK_ID:-0}"`)
	return strings.Join(lines, "\n") + "\n"
}
