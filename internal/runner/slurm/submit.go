package slurm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
)

const (
	// gatherFor is how long the first order waits for others to share its array.
	gatherFor = 100 * time.Millisecond

	// The wait after a temporary refusal doubles between these bounds.
	minBackoff = time.Second
	maxBackoff = 30 * time.Second

	// controllerPoll is how often a controller that timed out is asked whether it took the batch.
	controllerPoll = 5 * time.Second
)

// A submitter gathers the orders that arrive together into job arrays.
type submitter struct {
	spool   spool
	options []string // for sbatch
	script  func(binary, batchFolder string) string
	say     func(line string)

	mutex   sync.Mutex
	waiting []*submission
	serving bool // a goroutine is in serve

	prepared   sync.Once
	prepareErr error
	binary     string // this program's copy in the spool
	clusters   clusterList
	arrayLimit int
}

// A submission is an order on its way to Slurm. Its task is set by the time that done has a value.
type submission struct {
	order *order
	task  task
	done  chan error
}

// submit returns once Slurm has accepted or refused the order.
func (s *submitter) submit(ctx context.Context, o *order) (task, error) {
	own := &submission{order: o, done: make(chan error, 1)}
	s.mutex.Lock()
	s.waiting = append(s.waiting, own)
	if !s.serving {
		s.serving = true
		go s.serve(ctx)
	}
	s.mutex.Unlock()

	err := <-own.done
	return own.task, err
}

// serve submits batches until no order is waiting.
func (s *submitter) serve(ctx context.Context) {
	s.prepared.Do(func() { s.prepareErr = s.prepare(ctx) })
	clock.Sleep(ctx, gatherFor)

	size := max(s.arrayLimit, 1)
	backoff := minBackoff
	for {
		batch := s.nextBatch(size)
		if len(batch) == 0 {
			return
		}
		err := s.submitBatch(ctx, batch)
		if !isTemporary(err) || ctx.Err() != nil {
			s.answer(batch, err)
			backoff = minBackoff
			continue
		}
		if backoff == minBackoff {
			s.say("Waiting for Slurm: " + err.Error())
		}
		clock.Sleep(ctx, backoff)
		backoff = min(2*backoff, maxBackoff)
		size = max(len(batch)/2, 1) // a smaller array may fit the queue
	}
}

// prepare does what all batches need.
func (s *submitter) prepare(ctx context.Context) error {
	s.clusters = requestedClusters(s.options)
	s.arrayLimit = largestArray
	for _, c := range s.clusters.clusters() {
		s.arrayLimit = min(s.arrayLimit, c.arrayLimit(ctx))
	}
	if err := s.spool.create(); err != nil {
		return err
	}
	s.binary = s.spool.path("binary-" + rand.Text()[:8])
	return copyExecutable(s.binary)
}

// nextBatch returns the oldest submissions, which stay waiting until they are answered.
// If there are none, the caller must stop serving.
func (s *submitter) nextBatch(size int) []*submission {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.serving = len(s.waiting) > 0
	return s.waiting[:min(size, len(s.waiting))]
}

func (s *submitter) answer(batch []*submission, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, each := range batch {
		each.done <- err
	}
	s.waiting = s.waiting[len(batch):]
}

// submitBatch submits one array. Jobs are found by their name, which is on disk first, so a crash here loses none.
func (s *submitter) submitBatch(ctx context.Context, batch []*submission) error {
	if err := errors.Join(s.prepareErr, ctx.Err()); err != nil {
		return err
	}
	name := "sweep-" + strings.ToLower(rand.Text()[:10])
	if err := s.writeBatch(name, batch); err != nil {
		return err
	}
	err := s.sbatch(ctx, name, len(batch))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil || s.gotThrough(ctx, name, err) {
		return nil
	}
	return errors.Join(err, os.RemoveAll(s.spool.path(name)))
}

func (s *submitter) writeBatch(name string, batch []*submission) error {
	for index, each := range batch {
		each.task = s.spool.task(name, index)
		if err := each.task.writeOrder(each.order); err != nil {
			return err
		}
	}
	if err := s.spool.noteClusters(name, s.clusters); err != nil {
		return err
	}
	folder := s.spool.path(name)
	return os.WriteFile(filepath.Join(folder, scriptFile), []byte(s.script(s.binary, folder)), privateFile)
}

func (s *submitter) sbatch(ctx context.Context, name string, tasks int) error {
	command := exec.CommandContext(ctx, "sbatch", s.sbatchArgs(name, tasks)...)
	command.Dir = s.spool.path(name)
	command.Env = sbatchEnvironment(s.options)
	receipt, err := outputOf(command)
	if chosen, ok := chosenCluster(receipt); ok {
		_ = s.spool.noteClusters(name, chosen) // the earlier note includes it
	}
	return err
}

func (s *submitter) sbatchArgs(name string, tasks int) []string {
	// In the name of the output file Slurm expands %a to the task's index, and %% to %.
	folder := strings.ReplaceAll(s.spool.path(name), "%", "%%")
	args := append(overridingFlags(s.options), "--job-name="+name, "--open-mode=append")
	if s.arrayLimit == 0 {
		return append(args, "--output="+folder+"/0/"+outputFile, scriptFile)
	}
	return append(args, "--output="+folder+"/%a/"+outputFile, fmt.Sprintf("--array=0-%d", tasks-1), scriptFile)
}

// gotThrough finds out whether Slurm has a batch although sbatch failed, as it may after a timeout.
func (s *submitter) gotThrough(ctx context.Context, batch string, refusal error) bool {
	if !isTemporary(refusal) {
		return false
	}
	timedOut := strings.Contains(refusal.Error(), "timed out")
	for {
		entries, err := s.spool.squeue(ctx, []string{batch})
		if len(entries) > 0 {
			return true
		}
		if err == nil || !timedOut {
			return false
		}
		if !clock.Sleep(ctx, controllerPoll) {
			return false
		}
	}
}

// copyExecutable puts this program where the nodes see it, and where rebuilding it cannot change queued jobs.
func copyExecutable(path string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	from, err := os.Open(executable)
	if err != nil {
		return err
	}
	defer from.Close()

	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateExecutable)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
