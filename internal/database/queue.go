package database

import (
	"sync"
	"time"

	"github.com/sweep/sweep/internal/record"
)

// The queue's load is counted in points.
const (
	// eventLoad is what an event costs beside its points.
	eventLoad = 10
	// maxLoad bounds the memory, and the length of a transaction.
	maxLoad = 200_000
	// enoughLoad is worth a transaction at once. Less waits for up to linger, in case more comes.
	enoughLoad = 5000
	linger     = 20 * time.Millisecond
)

func loadOf(events ...record.Event) int {
	load := eventLoad * len(events)
	for i := range events {
		load += events[i].Points()
	}
	return load
}

// A queue lets workers go on while one goroutine writes all that has gathered, a transaction at a time.
// After a failure it writes nothing more, so no run is recorded as finished without its history.
type queue struct {
	hurry chan struct{} // ends the lingering

	mutex   sync.Mutex
	changed sync.Cond
	events  []record.Event
	load    int
	writing int  // the load of the transaction under way
	hasCore bool // a caller of lendCore is waiting
	added   int64
	written int64
	stopped bool
	err     error
}

// Record queues an event, and reports the failure of an earlier one.
func (db *DB) Record(event record.Event) error { return db.queue.add(event) }

func (q *queue) start(write func(...record.Event) error) {
	q.changed.L = &q.mutex
	q.hurry = make(chan struct{}, 1)
	go func() {
		var events []record.Event
		for q.awaitEvents() {
			events = q.swap(events)
			q.finish(len(events), write(events...))
			clear(events) // lets go of their points
		}
	}()
}

// awaitEvents returns false once there will be nothing more to write.
func (q *queue) awaitEvents() bool {
	q.mutex.Lock()
	for len(q.events) == 0 && !q.stopped {
		q.changed.Wait()
	}
	isOver := len(q.events) == 0 || q.err != nil
	isEnough := q.load >= enoughLoad
	q.mutex.Unlock()
	if isOver || isEnough {
		return !isOver
	}
	select {
	case <-q.hurry:
	case <-time.After(linger):
	}
	return true
}

// swap takes the events that are waiting, and leaves the memory of those that are written for the next.
func (q *queue) swap(written []record.Event) []record.Event {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	events := q.events
	q.events = written[:0]
	q.writing = q.load
	q.load = 0
	q.changed.Broadcast()
	return events
}

func (q *queue) finish(events int, err error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.written += int64(events)
	q.writing = 0
	q.err = err
	q.changed.Broadcast()
}

func (q *queue) hurryUp() {
	select {
	case q.hurry <- struct{}{}:
	default:
	}
}

func (q *queue) add(event record.Event) error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.load > maxLoad && q.err == nil {
		q.changed.Wait()
	}
	if q.err != nil {
		return q.err
	}
	if q.stopped {
		return ErrClosed
	}
	q.events = append(q.events, event)
	q.added++
	q.load += loadOf(event)
	if len(q.events) == 1 {
		q.changed.Broadcast()
	}
	if q.load >= enoughLoad {
		q.hurryUp()
	}
	return nil
}

// flush waits until the events so far are written.
func (q *queue) flush() error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	added := q.added
	for q.written < added && q.err == nil {
		q.hurryUp()
		q.changed.Wait()
	}
	return q.err
}

// lendCore waits for as long as the writer has much to do. The writer can use only one core, so other callers go on.
func (q *queue) lendCore() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.hasCore {
		return
	}
	q.hasCore = true
	for q.load+q.writing >= enoughLoad && q.err == nil {
		q.changed.Wait()
	}
	q.hasCore = false
}

func (q *queue) stop() error {
	q.mutex.Lock()
	q.stopped = true
	q.changed.Broadcast()
	q.mutex.Unlock()
	return q.flush()
}
