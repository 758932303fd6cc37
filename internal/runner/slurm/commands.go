package slurm

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// call runs one of Slurm's commands other than sbatch on a cluster.
func (c cluster) call(ctx context.Context, name string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, name, append(c.flags(), args...)...)
	command.Env = queryEnvironment()
	return outputOf(command)
}

// outputOf runs one of Slurm's commands, and returns its output. Its error is Slurm's own message.
func outputOf(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	message := strings.TrimSpace(stderr.String())
	if err != nil && message != "" {
		return string(output), errors.New(message)
	}
	return string(output), err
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
func (c cluster) arrayLimit(ctx context.Context) int {
	settings, _ := c.call(ctx, "scontrol", "show", "config") // if the controller is away, sbatch will say so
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
	cluster cluster
	jobID   string // such as 17_3, for task 3 of array 17
	state   jobState
}

// squeue returns the tasks of the named batches that Slurm still remembers, by task.name.
func (s spool) squeue(ctx context.Context, batches []string) (map[string]queueEntry, error) {
	entries := map[string]queueEntry{}
	var errs []error
	for c, names := range s.byCluster(batches) {
		output, err := c.call(ctx, "squeue", "--noheader", "--all", "--array", "--states=all",
			"--name="+strings.Join(names, ","), "--format=%j|%K|%i|%T")
		errs = append(errs, err)
		maps.Copy(entries, parseQueue(c, output))
	}
	return entries, errors.Join(errs...)
}

func parseQueue(c cluster, output string) map[string]queueEntry {
	entries := map[string]queueEntry{}
	for line := range strings.Lines(output) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		if len(fields) != 4 {
			continue
		}
		index, _ := strconv.Atoi(fields[1]) // a job that is no array is task 0
		listed := task{batch: fields[0], index: index}
		entries[listed.name()] = queueEntry{cluster: c, jobID: fields[2], state: jobState(fields[3])}
	}
	return entries
}

// cancelUnfinished cancels the arrays in which some task still waits or runs.
func cancelUnfinished(ctx context.Context, entries map[string]queueEntry) error {
	arrays := map[cluster][]string{}
	for _, entry := range entries {
		array, _, _ := strings.Cut(entry.jobID, "_")
		if !entry.state.isFinal() && !slices.Contains(arrays[entry.cluster], array) {
			arrays[entry.cluster] = append(arrays[entry.cluster], array)
		}
	}
	var errs []error
	for c, jobIDs := range arrays {
		errs = append(errs, c.cancel(ctx, jobIDs...))
	}
	return errors.Join(errs...)
}

func (c cluster) cancel(ctx context.Context, jobIDs ...string) error {
	_, err := c.call(ctx, "scancel", append([]string{"--quiet"}, jobIDs...)...)
	return err
}
