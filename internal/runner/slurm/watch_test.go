package slurm

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
)

// writeStart adds the file of one more start to a task.
func writeStart(t *testing.T, to task, f frame) {
	file, err := to.createEventFile()
	check(t, err)
	check(t, f.writeTo(file))
	check(t, file.Close())
}

const killed = "ended by a signal (killed)"

// Each job has the runs 1 and 2.
var jobEnds = []struct {
	name   string
	events []record.Event
	done   bool
	state  jobState
	output string
	tries  int

	want       map[int64]string
	endedEarly bool
	err        string
}{
	{
		name:   "the job does its share",
		events: []record.Event{started(1), reported(1, 0.5), completed(1)}, done: true, state: stateCompleted,
		want: map[int64]string{1: "completed"},
	},
	{
		name:   "a program fails by itself",
		events: []record.Event{started(1), failed(1, "exit code 1")}, done: true, state: stateCompleted,
		want: map[int64]string{1: "failed: exit code 1"},
	},
	{
		name:   "the last program dies with a cancelled job",
		events: []record.Event{started(1), failed(1, "exit code 1"), started(2), failed(2, killed)}, state: "CANCELLED",
		want: map[int64]string{1: "failed: exit code 1"}, endedEarly: true,
	},
	{
		name:   "a cancelled job has time to say that it is done",
		events: []record.Event{started(1), failed(1, "exit code 143")}, done: true, state: "CANCELLED",
		endedEarly: true,
	},
	{
		name:   "only a program, or its child, is killed for memory",
		events: []record.Event{started(1), failed(1, killed), started(2), failed(2, "exit code 1")},
		done:   true, state: stateOutOfMemory,
		want: map[int64]string{
			1: "failed: " + killed + "; " + errMemoryLimit.Error(),
			2: "failed: exit code 1; " + errMemoryLimit.Error(),
		},
	},
	{
		name:   "one run uses up the time",
		events: []record.Event{started(1)}, state: stateTimeout,
		want: map[int64]string{1: "failed: " + errTimeLimit.Error()}, endedEarly: true,
	},
	{
		name:   "another run had used some of the time",
		events: []record.Event{started(1), reported(1, 0.5), completed(1), started(2)}, state: stateTimeout,
		want: map[int64]string{1: "completed"}, endedEarly: true,
	},
	{
		name:   "only the output tells of the limit",
		events: []record.Event{started(1), started(2)}, state: stateForgotten, output: "DUE TO TIME LIMIT",
		want: map[int64]string{1: "failed: " + errTimeLimit.Error(), 2: "failed: " + errTimeLimit.Error()},
	},
	{
		name:   "a node fails",
		events: []record.Event{started(1)}, state: "NODE_FAIL", tries: maxTries - 1,
		endedEarly: true,
	},
	{
		name:   "a node fails once too often",
		events: []record.Event{started(1)}, state: "NODE_FAIL", tries: maxTries,
		want:       map[int64]string{1: "failed: the Slurm job ended early 3 times, the last as: node fail"},
		endedEarly: true,
	},
	{
		name:  "the setup keeps failing",
		state: "FAILED", output: "no such module", tries: maxTries,
		err: "no run could start: the Slurm job ended early 3 times, the last as: failed. Its output ends:",
	},
	{
		name:   "the node does not prune programs",
		events: []record.Event{started(1), pruned(1)}, done: true, state: stateCompleted,
	},
	{
		name:   "events of runs that are not the job's, or have not begun",
		events: []record.Event{started(9), completed(9), completed(1)}, done: true, state: stateCompleted,
	},
}

func TestHowAJobsEndBecomesOutcomes(t *testing.T) {
	for _, test := range jobEnds {
		t.Run(test.name, func(t *testing.T) {
			own := task{folder: t.TempDir()}
			writeStart(t, own, frame{Events: test.events, Done: test.done})
			check(t, os.WriteFile(own.path(outputFile), []byte(test.output), 0o666))

			var endedEarly bool
			var err error
			got := withAttempts(t, 2, func(attempts []*engine.Attempt) {
				w := newWatcher(own, attempts)
				w.read()
				endedEarly, err = w.conclude(test.state, test.tries)
			})
			if !maps.Equal(got.outcomes, test.want) || endedEarly != test.endedEarly {
				t.Errorf("got %v, early: %v; want %v, early: %v", got.outcomes, endedEarly, test.want, test.endedEarly)
			}
			if test.err == "" {
				check(t, err)
			} else if err == nil || !strings.HasPrefix(err.Error(), test.err) {
				t.Errorf("got the error %v, want %q", err, test.err)
			} else if !strings.Contains(err.Error(), test.output) {
				t.Errorf("the error %q lacks the job's output", err)
			}
		})
	}
}

func TestOnlyTheLatestStartOfARunCounts(t *testing.T) {
	own := task{folder: t.TempDir()}
	first, err := own.createEventFile()
	check(t, err)
	defer first.Close()
	check(t, frame{Events: []record.Event{started(1), reported(1, 9), failed(1, killed)}}.writeTo(first))
	writeStart(t, own, frame{Events: []record.Event{started(1), reported(1, 0.5)}})

	got := withAttempts(t, 1, func(attempts []*engine.Attempt) {
		w := newWatcher(own, attempts)
		w.read()
		check(t, frame{Events: []record.Event{started(1), reported(1, 8), completed(1)}}.writeTo(first))
		w.read()
		if len(w.failures) > 0 {
			t.Errorf("the first start's failure is kept: %v", w.failures)
		}
	})
	if len(got.outcomes) > 0 || !slices.Equal(got.losses[1], []float64{0.5}) {
		t.Errorf("got the outcomes %v and losses %v", got.outcomes, got.losses)
	}
}

func TestAPrunedRunEndsAndTheNodeIsTold(t *testing.T) {
	own := task{folder: t.TempDir()}
	writeStart(t, own, frame{Events: []record.Event{started(1), reported(1, 0.5)}})
	got := withAttempts(t, 2, func(attempts []*engine.Attempt) {
		attempts[0].Stop()
		newWatcher(own, attempts).read()
	})
	if !maps.Equal(got.outcomes, map[int64]string{1: "pruned"}) {
		t.Errorf("got %v", got.outcomes)
	}
	if !own.isStopRequested(1) || own.isStopRequested(2) {
		t.Errorf("stop is requested of run 1: %v, of run 2: %v", own.isStopRequested(1), own.isStopRequested(2))
	}
}

func TestFollowEndsInTheJobsState(t *testing.T) {
	failedAndDone := frame{Events: []record.Event{started(1), failed(1, "exit code 1")}, Done: true}
	for _, test := range []struct {
		frame  frame
		queued jobState
		want   jobState
	}{
		{frame: frame{Done: true}, queued: "RUNNING", want: stateCompleted},
		{frame: failedAndDone, queued: stateOutOfMemory, want: stateOutOfMemory},
		{frame: frame{}, queued: statePending, want: stateRequeued},
		{frame: frame{}, queued: "REQUEUE_HOLD", want: stateRequeued},
		{frame: frame{}, queued: stateForgotten, want: stateForgotten},
	} {
		own := task{batch: "b", folder: t.TempDir()}
		writeStart(t, own, test.frame)
		// This queue's answer is always fresh, and it never calls squeue.
		q := &queue{
			entries: map[string]queueEntry{own.name(): {jobID: "17_0", state: test.queued}},
			askedAt: time.Now().Add(time.Hour),
			asking:  true,
		}
		withAttempts(t, 1, func(attempts []*engine.Attempt) {
			last, err := newWatcher(own, attempts).follow(t.Context(), q, time.Millisecond)
			check(t, err)
			if last != (queueEntry{jobID: "17_0", state: test.want}) || len(q.watchers) > 0 {
				t.Errorf("from %q: got %v, want %q; still watched: %v", test.queued, last, test.want, q.watchers)
			}
		})
	}
}

func TestARequeuedTaskSkipsOnlyWhatItFinished(t *testing.T) {
	own := task{folder: t.TempDir()}
	events := []record.Event{started(1), completed(1), started(2), failed(2, killed), started(3)}
	writeStart(t, own, frame{Events: events})
	for cohort, want := range map[bool][]int64{false: {2, 3}, true: {1, 2, 3}} {
		withAttempts(t, 3, func(attempts []*engine.Attempt) {
			check(t, own.writeOrder(&order{Configs: configsOf(attempts), Cohort: cohort}))
		})
		o, err := own.readOrder()
		check(t, err)
		o.skipFinished(own)
		if got := slices.Sorted(maps.Keys(o.pendingRuns())); !slices.Equal(got, want) {
			t.Errorf("as a cohort: %v; runs %v are left, want %v", cohort, got, want)
		}
	}
}

func TestEarlierTasksKeepTheirRuns(t *testing.T) {
	s := spool(t.TempDir())
	withAttempts(t, 6, func(attempts []*engine.Attempt) {
		check(t, s.task("a", 0).writeOrder(&order{Configs: configsOf(attempts[3:])}))
		check(t, s.task("b", 0).writeOrder(&order{Configs: configsOf(attempts[:1]), Rule: "another"}))
		// The run of another database has the same id, as after a backup is restored.
		other := &record.Run{ID: attempts[1].ID, UID: "other/2", Status: record.Pending}
		check(t, s.task("b", 1).writeOrder(&order{Configs: []*record.Config{{Runs: []*record.Run{other}}}}))
		r := &Runner{earlier: func() earlierTasks { return findEarlierTasks(s, "") }}

		var got [][]int64
		for _, job := range r.Pack(attempts, 2) {
			var runs []int64
			for _, a := range job {
				runs = append(runs, a.ID)
			}
			got = append(got, runs)
		}
		if want := [][]int64{{4, 5, 6}, {1, 2}, {3}}; !reflect.DeepEqual(got, want) {
			t.Errorf("packed as %v, want %v", got, want)
		}
	})
}
