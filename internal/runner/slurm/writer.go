package slurm

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
)

// sigcont is SIGCONT on Linux, where Slurm runs. Package syscall has no such name on Windows.
const sigcont = syscall.Signal(18)

// sigtermDelay is how long after SIGCONT the SIGTERM of a job that Slurm ends may still arrive.
const sigtermDelay = 2 * time.Second

// An eventWriter stands in for the database on a node: it appends events to the task's file, a frame at a time.
type eventWriter struct {
	file        *os.File
	job         context.Context // ends when Slurm ends the job
	continued   chan os.Signal  // holds a SIGCONT that has not been explained yet
	stopSyncing context.CancelFunc

	mutex   sync.Mutex
	waiting []event
	err     error // the first failure to write, after which nothing is written
}

func newEventWriter(job context.Context, t task) (*eventWriter, error) {
	file, err := t.createEventFile()
	if err != nil {
		return nil, err
	}
	syncing, stopSyncing := context.WithCancel(context.Background())
	w := &eventWriter{file: file, job: job, continued: make(chan os.Signal, 1), stopSyncing: stopSyncing}
	signal.Notify(w.continued, sigcont)
	go func() {
		for clock.Sleep(syncing, filePoll) {
			_ = w.Sync() // the next Record returns the error
		}
	}()
	return w, nil
}

// Record queues an event for the next frame. It drops the result of a program that Slurm stopped.
func (w *eventWriter) Record(e event) error {
	if isResult(e) && w.isJobEnding() {
		return w.job.Err()
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.waiting = append(w.waiting, e)
	return w.err
}

// isJobEnding tells whether Slurm is ending the job. Slurm sends SIGCONT to all of a job's processes and then
// SIGTERM, which may reach the program, and end it, before it reaches us.
func (w *eventWriter) isJobEnding() bool {
	if len(w.continued) == 0 {
		return false
	}
	if !clock.Sleep(w.job, sigtermDelay) {
		return true
	}
	// No SIGTERM followed, so the job was only suspended.
	select {
	case <-w.continued:
	default:
	}
	return false
}

// Sync writes what is waiting, and sends it on to the file server.
func (w *eventWriter) Sync() error {
	return w.writeFrame(false)
}

func (w *eventWriter) writeFrame(done bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err != nil {
		return w.err
	}
	if len(w.waiting) == 0 && !done {
		return nil
	}
	f := frame{Events: w.waiting, Done: done}
	w.waiting = nil
	w.err = errors.Join(f.writeTo(w.file), w.file.Sync())
	return w.err
}

// close writes what is left. Done says that the task ended by itself.
func (w *eventWriter) close(done bool) error {
	w.stopSyncing()
	signal.Stop(w.continued)
	return errors.Join(w.writeFrame(done), w.file.Close())
}
