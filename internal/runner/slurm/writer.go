package slurm

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/clock"
)

// sigtermDelay is how long after a program's end the SIGTERM of a job that Slurm ends may still arrive.
const sigtermDelay = 2 * time.Second

// An eventWriter stands in for the database on a node: it appends events to the task's file, a frame at a time.
type eventWriter struct {
	file        *os.File
	job         context.Context // ends when Slurm ends the job
	forewarned  chan os.Signal  // holds a signal that SIGTERM may yet follow
	stopSyncing context.CancelFunc

	mutex   sync.Mutex
	waiting []record.Event
	err     error // the first failure to write, after which nothing is written
}

func newEventWriter(job context.Context, t task) (*eventWriter, error) {
	file, err := t.createEventFile()
	if err != nil {
		return nil, err
	}
	syncing, stopSyncing := context.WithCancel(context.Background())
	w := &eventWriter{file: file, job: job, forewarned: make(chan os.Signal, 1), stopSyncing: stopSyncing}
	signal.Notify(w.forewarned, sigcont)
	signal.Notify(w.forewarned, warningSignals...)
	go func() {
		for clock.Sleep(syncing, filePoll) {
			_ = w.Sync() // the next Record returns the error
		}
	}()
	return w, nil
}

// Record queues an event for the next frame. It drops the result of a program that Slurm stopped.
func (w *eventWriter) Record(e record.Event) error {
	if e.End != nil && w.isJobEnding() {
		return w.job.Err()
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.waiting = append(w.waiting, e)
	return w.err
}

// isJobEnding tells whether Slurm is ending the job. Slurm sends SIGCONT to all of a job's processes and then
// SIGTERM, which may reach the program, and end it, before it reaches us. Likewise a program that was warned may
// requeue the job and exit at once.
func (w *eventWriter) isJobEnding() bool {
	if len(w.forewarned) == 0 {
		return false
	}
	if !clock.Sleep(w.job, sigtermDelay) {
		return true
	}
	// No SIGTERM followed, so the job was only suspended or warned.
	select {
	case <-w.forewarned:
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
	signal.Stop(w.forewarned)
	return errors.Join(w.writeFrame(done), w.file.Close())
}
