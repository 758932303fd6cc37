package slurm

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// call runs one of Slurm's commands in a folder, and returns its output. Its error is Slurm's own message.
func call(ctx context.Context, folder, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = folder
	command.Env = slices.DeleteFunc(os.Environ(), isUserDefault)
	command.Stderr = &stderr

	output, err := command.Output()
	message := strings.TrimSpace(stderr.String())
	if err != nil && message != "" {
		return string(output), errors.New(message)
	}
	return string(output), err
}

// isUserDefault recognizes the variables that could hide our jobs from squeue, or spare them from scancel.
func isUserDefault(variable string) bool {
	return strings.HasPrefix(variable, "SQUEUE_") || strings.HasPrefix(variable, "SCANCEL_")
}

var temporaryRefusal = words.Pattern(`(?i)MaxSubmit|GrpSubmit|temporarily|Unable to contact|timed out|Zero Bytes|` +
	`Connection (refused|reset)|standby mode`)

// isTemporary recognizes the refusals that waiting cures: a full queue, or a controller that is away.
func isTemporary(err error) bool {
	return err != nil && temporaryRefusal().MatchString(err.Error())
}

// largestArray is Slurm's default limit. No array is made larger, even where the cluster allows it.
const largestArray = 1000

var arraySetting = words.Pattern(`(?m)(?:^MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)

// arrayLimit returns the most tasks that an array may have, or 0 if the cluster allows no arrays.
func arrayLimit(ctx context.Context) int {
	settings, _ := call(ctx, "", "scontrol", "show", "config") // if the controller is away, sbatch will say so
	limit := largestArray
	for _, match := range arraySetting().FindAllStringSubmatch(settings, -1) {
		setting, _ := strconv.Atoi(match[1]) // only digits match
		limit = min(limit, setting)
	}
	return limit
}

// A jobState is a state as squeue names it.
type jobState string

const (
	stateForgotten   jobState = "" // squeue no longer lists the job
	statePending     jobState = "PENDING"
	stateRequeued    jobState = "REQUEUED"
	stateCompleted   jobState = "COMPLETED"
	stateTimeout     jobState = "TIMEOUT"
	stateOutOfMemory jobState = "OUT_OF_MEMORY"
)

var finalStates = []jobState{
	stateForgotten, stateCompleted, stateTimeout, stateOutOfMemory,
	"CANCELLED", "FAILED", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE", "REVOKED", "SPECIAL_EXIT",
}

func (s jobState) isFinal() bool {
	return slices.Contains(finalStates, s)
}

// inWords returns the state as a message spells it.
func (s jobState) inWords() string {
	if s == stateForgotten {
		return "lost"
	}
	return strings.ToLower(strings.ReplaceAll(string(s), "_", " "))
}

// A queueEntry is a task as squeue shows it.
type queueEntry struct {
	jobID string // such as 17_3, for task 3 of array 17
	state jobState
}

// squeue returns the tasks of the named batches that Slurm still remembers, by task.name.
func squeue(ctx context.Context, batches []string) (map[string]queueEntry, error) {
	output, err := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--states=all",
		"--name="+strings.Join(batches, ","), "--format=%j|%K|%i|%T")
	entries := map[string]queueEntry{}
	for line := range strings.Lines(output) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		if len(fields) != 4 {
			continue
		}
		index, _ := strconv.Atoi(fields[1]) // a job that is no array is task 0
		listed := task{batch: fields[0], index: index}
		entries[listed.name()] = queueEntry{jobID: fields[2], state: jobState(fields[3])}
	}
	return entries, err
}

// cancelBatches cancels whatever still waits or runs in the named batches.
func cancelBatches(ctx context.Context, batches []string) error {
	entries, err := squeue(ctx, batches)
	var arrays []string
	for _, entry := range entries {
		array, _, _ := strings.Cut(entry.jobID, "_")
		if !entry.state.isFinal() && !slices.Contains(arrays, array) {
			arrays = append(arrays, array)
		}
	}
	if len(arrays) == 0 {
		return err
	}
	_, err = call(ctx, "", "scancel", append([]string{"--quiet"}, arrays...)...)
	return err
}
