package slurm

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// The files carry results, so squeue is needed only to notice a loss. It is asked ever more rarely.
const (
	filePoll     = 200 * time.Millisecond
	minQueuePoll = 2 * time.Second
	maxQueuePoll = 30 * time.Second
)

// A queue is the latest answer of squeue about the watched batches, shared by all their watchers.
type queue struct {
	mutex    sync.Mutex
	watched  map[string]int
	tasks    map[string]sighting
	asked    time.Time // for tasks
	next     time.Time
	interval time.Duration
	asking   bool
}

// watch adds a batch to those that are asked about, until the function that it returns is called.
func (q *queue) watch(batch string) (forget func()) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.watched == nil {
		q.watched = map[string]int{}
	}
	q.watched[batch]++
	q.hurry()
	return func() {
		q.mutex.Lock()
		defer q.mutex.Unlock()
		if q.watched[batch]--; q.watched[batch] == 0 {
			delete(q.watched, batch)
		}
	}
}

func (q *queue) hurry() {
	if q.interval = minQueuePoll; time.Until(q.next) > minQueuePoll {
		q.next = time.Now().Add(minQueuePoll)
	}
}

// sight returns a task's state, if squeue has answered a question from after the given time.
func (q *queue) sight(ctx context.Context, t task, since time.Time) (sighting, bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if !q.asking && time.Now().After(q.next) {
		q.asking = true
		go q.ask(ctx, slices.Collect(maps.Keys(q.watched)), time.Now())
	}
	return q.tasks[t.key()], q.asked.After(since)
}

func (q *queue) ask(ctx context.Context, batches []string, asked time.Time) {
	tasks, err := look(ctx, batches)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err == nil { // a controller that is away says nothing about the jobs
		q.tasks, q.asked = tasks, asked
	}
	q.asking, q.next, q.interval = false, time.Now().Add(q.interval), min(q.interval*9/8, maxQueuePoll)
}
