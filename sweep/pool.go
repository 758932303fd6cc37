package sweep

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sweep/sweep/param"
)

// A pool hands jobs to workers, and their events to the ledger.
type pool struct {
	spec     *Spec
	runner   Runner
	journal  Journal
	ledger   Ledger // nil where another process has the record
	progress *progress

	ctx    context.Context
	cancel context.CancelCauseFunc
	group  errgroup.Group
	idle   chan int // workers

	mutex    sync.Mutex
	proven   bool // some run has not failed
	failures []Failure
}

func (s *Sweep) newPool(ctx context.Context, journal Journal, workers int) *pool {
	p := &pool{spec: s.Spec, runner: s.runner, journal: journal, progress: &s.progress, idle: make(chan int, max(workers, 1))}
	p.ctx, p.cancel = context.WithCancelCause(ctx)
	for worker := range cap(p.idle) {
		p.idle <- worker
	}
	return p
}

// submit waits for an idle worker and gives it the job. It calls done when the job is over or will never start.
func (p *pool) submit(job Job, done func()) {
	select {
	case <-p.ctx.Done():
		done()
		return
	case job.Worker = <-p.idle:
	}
	p.group.Go(func() (err error) {
		defer func() { p.idle <- job.Worker }()
		defer done()
		if p.ctx.Err() == nil {
			err = p.runner.Run(p.ctx, job)
		}
		if err != nil {
			p.cancel(err)
		}
		return err
	})
}

// start submits attempts, and returns a function that waits for them.
func (p *pool) start(attempts []*Attempt, until int) (wait func()) {
	var jobs sync.WaitGroup
	if len(attempts) > 0 {
		for _, pack := range p.runner.Pack(attempts, cap(p.idle)) {
			jobs.Add(1)
			p.submit(Job{Attempts: pack, Until: until}, jobs.Done)
		}
	}
	return jobs.Wait
}

// finish waits for the workers, and returns what stopped the pool, if anything did.
func (p *pool) finish(err error) error {
	if err != nil {
		p.cancel(err)
	}
	_ = p.group.Wait() // the first error is the context's cause
	defer p.cancel(nil)
	return context.Cause(p.ctx)
}

func (p *pool) record(event Event) {
	if err := p.journal.Record(event); err != nil {
		p.cancel(err)
	}
}

// attempts returns one for each pending run of the configs.
func (p *pool) attempts(problem *Problem, configs []*Config, j *judge) (attempts []*Attempt) {
	for _, config := range configs {
		var params param.Values
		var shared *stop
		for _, run := range config.Runs {
			if run.Status != Pending {
				continue
			}
			if params == nil {
				if params = config.takeParams(); problem.StateBytes == nil {
					shared = &stop{done: make(chan struct{})}
				}
			}
			attempts = append(attempts, &Attempt{Run: run, Problem: problem, Config: config, Params: params, pool: p, judge: j, stop: shared})
		}
	}
	return attempts
}

// A Failure is a run that failed, and why.
type Failure struct {
	Run    int64
	Reason string
}

// AllFailed stops a sweep whose first runs all fail, since the rest would too.
type AllFailed []Failure

func (f AllFailed) Error() string { return fmt.Sprintf("the first %d runs all failed", len(f)) }

const failuresToGiveUp = 3

func (p *pool) ended(run *Run, result *Result) {
	p.progress.ended(result.Status)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.proven = p.proven || result.Status != Failed; p.proven {
		return
	}
	if p.failures = append(p.failures, Failure{run.ID, result.Error}); len(p.failures) == failuresToGiveUp {
		p.cancel(AllFailed(p.failures))
	}
}
