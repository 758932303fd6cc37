package slurm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
)

// A submitter gathers the orders that arrive together into job arrays.
type submitter struct {
	*Runner
	mutex   sync.Mutex
	waiting []*submission
	busy    bool

	once   sync.Once
	binary string
	limit  int
	err    error
}

type submission struct {
	order *order
	task  task
	done  chan error
}

// gatherFor is how long the first order waits for others.
const gatherFor = 100 * time.Millisecond

func (s *submitter) submit(ctx context.Context, o *order) (task, error) {
	own := &submission{order: o, done: make(chan error, 1)}
	s.mutex.Lock()
	if s.waiting = append(s.waiting, own); !s.busy {
		s.busy = true
		go s.serve(ctx)
	}
	s.mutex.Unlock()
	err := <-own.done
	return own.task, err
}

func (s *submitter) serve(ctx context.Context) {
	s.once.Do(func() { s.limit, s.err = arrayLimit(ctx), s.copyBinary() })
	clock.Sleep(ctx, gatherFor)
	size, patience := max(s.limit, 1), time.Second
	for {
		s.mutex.Lock()
		batch := s.waiting[:min(size, len(s.waiting))]
		s.busy = len(batch) > 0
		s.mutex.Unlock()
		if len(batch) == 0 {
			return
		}
		err := errors.Join(s.err, ctx.Err())
		if err == nil {
			err = s.sbatch(ctx, batch)
		}
		if err != nil && ctx.Err() == nil && passing().MatchString(err.Error()) {
			if patience == time.Second {
				s.Say("Waiting for Slurm: " + err.Error())
			}
			clock.Sleep(ctx, patience)
			size, patience = max(len(batch)/2, 1), min(2*patience, 30*time.Second) // a smaller array may fit the queue
			continue
		}
		for _, each := range batch {
			each.done <- err
		}
		s.mutex.Lock()
		s.waiting, patience = s.waiting[len(batch):], time.Second
		s.mutex.Unlock()
	}
}

// copyBinary puts this program where the nodes see it, and where rebuilding it cannot change queued jobs.
func (s *submitter) copyBinary() error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	from, err := os.Open(path)
	if err = errors.Join(err, os.MkdirAll(s.spool, 0o777)); err != nil {
		return err
	}
	defer from.Close()
	s.binary = filepath.Join(s.spool, "binary-"+rand.Text()[:8])
	to, err := os.OpenFile(s.binary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// sbatch submits one array. Jobs are found by their name, which is on disk first, so a crash here loses none.
func (s *submitter) sbatch(ctx context.Context, batch []*submission) error {
	name := "sweep-" + strings.ToLower(rand.Text()[:10])
	folder := filepath.Join(s.spool, name)
	for i, each := range batch {
		each.task = task{name, i, filepath.Join(folder, strconv.Itoa(i))}
		if err := each.task.write(each.order); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "job.sh"), []byte(Script(s.spec, filepath.Dir(s.specPath), s.binary, folder)), 0o666); err != nil {
		return err
	}
	// Slurm expands % in the name of the output file.
	args := []string{"--job-name=" + name, "--open-mode=append", "--output=" + strings.ReplaceAll(folder, "%", "%%") + "/%a/output", fmt.Sprintf("--array=0-%d", len(batch)-1)}
	if s.limit == 0 {
		args = []string{args[0], args[1], strings.Replace(args[2], "/%a/output", "/0/output", 1)}
	}
	_, err := call(ctx, folder, "sbatch", append(args, "job.sh")...)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	// A call that timed out may have got through.
	for passing().MatchString(err.Error()) {
		if found, away := look(ctx, []string{name}); len(found) > 0 {
			return nil
		} else if away == nil || !strings.Contains(err.Error(), "timed out") || !clock.Sleep(ctx, 5*time.Second) {
			break
		}
	}
	return errors.Join(err, os.RemoveAll(folder))
}
