package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A journal stands in for the database on a node: it appends events to the task's file.
type journal struct {
	store.Files
	file      *os.File
	stop      context.CancelFunc
	job       context.Context
	continued chan os.Signal

	mutex   sync.Mutex
	waiting []sweep.Event
	err     error
}

func openJournal(job context.Context, t task, runsRoot string) (*journal, error) {
	file, err := os.Create(t.path(fmt.Sprintf("%03d-%d.events", len(t.eventFiles()), time.Now().UnixNano())))
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	j := &journal{Files: store.Files{Root: runsRoot}, file: file, stop: stop, job: job, continued: make(chan os.Signal, 1)}
	signal.Notify(j.continued, sigcont)
	go func() {
		for clock.Sleep(ctx, filePoll) {
			_ = j.Sync() // the next Record returns the error
		}
	}()
	return j, nil
}

const sigcont = syscall.Signal(18) // on Linux, where Slurm runs

// Record drops the result of a program that Slurm stopped. Slurm sends SIGCONT to all of a job's processes and then
// SIGTERM, which may reach the program, and end it, before it reaches us.
func (j *journal) Record(event sweep.Event) error {
	if event.Result != nil && len(j.continued) > 0 {
		if !clock.Sleep(j.job, 2*time.Second) {
			return j.job.Err()
		}
		select {
		case <-j.continued: // it was only suspended
		default:
		}
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.waiting = append(j.waiting, event)
	return j.err
}

// Sync writes what is waiting, and sends it on to the file server.
func (j *journal) Sync() error { return j.write(false) }

func (j *journal) write(done bool) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.err == nil && (len(j.waiting) > 0 || done) {
		j.err, j.waiting = errors.Join(frame{j.waiting, done}.writeTo(j.file), j.file.Sync()), nil
	}
	return j.err
}

func (j *journal) close(done bool) error {
	j.stop()
	return errors.Join(j.write(done), j.file.Close())
}
