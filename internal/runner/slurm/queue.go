package slurm

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// The files carry the results, so squeue is needed only to notice a loss. It is asked ever more rarely.
const (
	minQueuePoll = 2 * time.Second
	maxQueuePoll = 30 * time.Second
)

// A queue is the latest answer of squeue about the watched batches, shared by all their watchers.
type queue struct {
	spool spool

	mutex    sync.Mutex
	watchers map[string]int // how many each batch has

	entries map[string]queueEntry // by task.name
	askedAt time.Time             // when squeue was asked for the entries

	asking   bool
	nextAsk  time.Time
	interval time.Duration
}

// watch adds a batch to those that squeue is asked about, and has it asked often again.
func (q *queue) watch(batch string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.watchers == nil {
		q.watchers = map[string]int{}
	}
	q.watchers[batch]++
	q.askSoon()
}

// hurry has squeue asked often again, for a watcher that waits for nothing else.
func (q *queue) hurry() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.askSoon()
}

// askSoon needs the mutex.
func (q *queue) askSoon() {
	q.interval = minQueuePoll
	if time.Until(q.nextAsk) > minQueuePoll {
		q.nextAsk = time.Now().Add(minQueuePoll)
	}
}

// unwatch undoes one call of watch.
func (q *queue) unwatch(batch string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.watchers[batch]--
	if q.watchers[batch] == 0 {
		delete(q.watchers, batch)
	}
}

// lookUp returns what squeue last said of a task, and when it was asked. It never waits for squeue.
func (q *queue) lookUp(ctx context.Context, t task) (queueEntry, time.Time) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if !q.asking && time.Now().After(q.nextAsk) {
		q.asking = true
		go q.ask(ctx, slices.Collect(maps.Keys(q.watchers)), time.Now())
	}
	return q.entries[t.name()], q.askedAt
}

func (q *queue) ask(ctx context.Context, batches []string, askedAt time.Time) {
	entries, err := q.spool.squeue(ctx, batches)

	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err == nil { // a controller that is away says nothing about the jobs
		q.entries = entries
		q.askedAt = askedAt
	}
	q.asking = false
	q.nextAsk = time.Now().Add(q.interval)
	q.interval = min(q.interval+q.interval/8, maxQueuePoll)
}
