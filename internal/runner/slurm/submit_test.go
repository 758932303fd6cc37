//go:build unix

package slurm

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// fakeSlurm makes the given shell scripts the only commands on the PATH.
func fakeSlurm(t *testing.T, scripts map[string]string) {
	folder := t.TempDir()
	for name, script := range scripts {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o777))
	}
	t.Setenv("PATH", folder)
}

func newTestSubmitter(t *testing.T) *submitter {
	return &submitter{
		spool:  spool(t.TempDir()),
		script: func(_, _ string) string { return "" },
		say:    func(line string) { t.Log(line) },
	}
}

func TestConcurrentOrdersEachGetATaskWithinTheArrayLimit(t *testing.T) {
	const orders = 10
	fakeSlurm(t, map[string]string{"scontrol": "echo 'MaxArraySize = 4'", "sbatch": "exit 0"})
	s := newTestSubmitter(t)
	tasks := make([]task, orders)
	errs := make([]error, orders)
	var submitters sync.WaitGroup
	for i := range orders {
		submitters.Go(func() { tasks[i], errs[i] = s.submit(t.Context(), &order{Task: strconv.Itoa(i)}) })
	}
	submitters.Wait()

	for i, own := range tasks {
		check(t, errs[i])
		o, err := own.readOrder()
		check(t, err)
		if o.Task != strconv.Itoa(i) || own.index >= 4 {
			t.Errorf("order %d got task %s, which holds order %s", i, own.name(), o.Task)
		}
	}
}

func TestARefusedBatchIsReportedAndRemoved(t *testing.T) {
	fakeSlurm(t, map[string]string{"sbatch": "echo refused >&2; exit 1"})
	s := newTestSubmitter(t)
	_, err := s.submit(t.Context(), &order{})
	if err == nil || err.Error() != "refused" || len(s.spool.batches()) > 0 {
		t.Errorf("got %v, and the batches %v", err, s.spool.batches())
	}
}

func TestABatchThatTimedOutButGotThroughIsNotSubmittedAgain(t *testing.T) {
	fakeSlurm(t, map[string]string{
		"sbatch": "echo call >> ../calls; echo 'timed out' >&2; exit 1",
		"squeue": "echo 'b|0|17_0|PENDING'",
	})
	s := newTestSubmitter(t)
	_, err := s.submit(t.Context(), &order{})
	check(t, err)
	calls, err := os.ReadFile(s.spool.path("calls"))
	check(t, err)
	if n := strings.Count(string(calls), "call"); n != 1 {
		t.Errorf("sbatch was called %d times", n)
	}
}

func TestWatchersShareAnAnswerThatIgnoresTheUsersDefaults(t *testing.T) {
	fakeSlurm(t, map[string]string{"squeue": `echo "b|1|17_1|RUNNING$SQUEUE_STATES"`})
	t.Setenv("SQUEUE_STATES", "PENDING")
	var q queue
	var watchers sync.WaitGroup
	for index, want := range []queueEntry{{state: stateForgotten}, {jobID: "17_1", state: "RUNNING"}} {
		watchers.Go(func() {
			q.watch("b")
			defer q.unwatch("b")
			var got queueEntry
			var askedAt time.Time
			for askedAt.IsZero() {
				time.Sleep(time.Millisecond)
				got, askedAt = q.lookUp(t.Context(), task{batch: "b", index: index})
			}
			if got != want {
				t.Errorf("task %d is %v, want %v", index, got, want)
			}
		})
	}
	watchers.Wait()
}
