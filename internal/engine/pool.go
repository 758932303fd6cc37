package engine

import (
	"context"
	"runtime"
	"sync"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// A pool hands jobs to workers, and their events to the recorder.
type pool struct {
	objectives objective.List
	runner     Runner
	recorder   record.Recorder
	progress   *progressCounter
	options    Options
	// claim is nil in a process that only executes what another has planned.
	claim     *database.Claim
	announced sync.Map // by text
	units     sync.Map // by printedUnit
	failures  failureWatch

	ctx    context.Context
	cancel context.CancelCauseFunc
	busy   sync.WaitGroup
	idle   chan int // the workers' numbers
}

func (s *Sweep) newPool(ctx context.Context, recorder record.Recorder, options Options) *pool {
	p := &pool{
		objectives: s.Spec.Objectives,
		runner:     s.runner,
		recorder:   recorder,
		progress:   &s.progress,
		idle:       make(chan int, max(options.Workers, 1)),
		options:    options,
	}
	p.ctx, p.cancel = context.WithCancelCause(ctx)
	for worker := range p.workers() {
		p.idle <- worker
	}
	return p
}

func (p *pool) workers() int { return cap(p.idle) }

// start packs attempts into jobs, and submits them.
func (p *pool) start(jobs *sync.WaitGroup, attempts []*Attempt, until int) {
	if len(attempts) == 0 {
		return
	}
	for _, pack := range p.runner.Pack(attempts, p.workers()) {
		p.submit(jobs, Job{Attempts: pack, Until: until})
	}
}

// submit waits for an idle worker and gives it the job, unless the pool is stopped first.
func (p *pool) submit(jobs *sync.WaitGroup, job Job) {
	select {
	case <-p.ctx.Done():
		return
	case job.Worker = <-p.idle:
	}
	jobs.Add(1)
	p.busy.Go(func() {
		defer func() { p.idle <- job.Worker }()
		defer p.makeWayForWriter(job)
		defer jobs.Done()
		if p.ctx.Err() != nil {
			return
		}
		if err := p.runner.Run(p.ctx, job); err != nil {
			p.cancel(err)
		}
	})
}

// makeWayForWriter holds a worker back between jobs if training takes every core. The writer would otherwise fall
// behind, and end up working alone while the other cores are idle.
func (p *pool) makeWayForWriter(job Job) {
	problem := job.Attempts[0].Problem
	trainsHere := problem.Repeatable && !problem.Remote
	if trainsHere && p.claim != nil && p.workers() >= runtime.GOMAXPROCS(0) {
		p.claim.LendCore()
	}
}

// finish waits for the workers, and returns what stopped the pool, if anything did.
func (p *pool) finish(err error) error {
	if err != nil {
		p.cancel(err)
	}
	p.busy.Wait()
	defer p.cancel(nil)
	return context.Cause(p.ctx)
}

func (p *pool) record(event record.Event) {
	if err := p.recorder.Record(event); err != nil {
		p.cancel(err)
	}
}

func (p *pool) announce(run int64, text string) {
	if _, said := p.announced.LoadOrStore(text, true); said {
		return
	}
	if p.options.Announce != nil {
		p.options.Announce(text)
	} else {
		p.record(record.Event{Run: run, Notice: text}) // for the process that has the user
	}
}

// An Ending is a run that has just ended.
type Ending struct {
	Run     *record.Run
	Summary record.Summary
	objective.Verdict
}

func (p *pool) ended(ending Ending) {
	p.progress.ended(ending.Status)
	if ending.Doubt != "" { // the other runs would be as unclear
		p.cancel(&database.Doubt{Run: ending.Run.ID, Reason: ending.Doubt})
	} else if p.options.Ended != nil {
		p.options.Ended(ending)
	}
	if err := p.doubtUnits(ending); err != nil {
		p.cancel(err)
	}
	if err := p.failures.note(ending); err != nil {
		p.cancel(err)
	}
}
