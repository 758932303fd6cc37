package store

import (
	"sync"
	"time"

	"github.com/sweep/sweep/sweep"
)

// queueLimit bounds the points that wait, and so the memory and the length of a transaction.
const (
	queueLimit   = 200_000
	worthWriting = 5000 // at once
)

// A queue lets workers go on while one goroutine writes all that has gathered, a transaction at a time.
// After a failure it writes nothing more, so no run is recorded as finished without its history.
type queue struct {
	mutex   sync.Mutex
	changed sync.Cond
	events  []sweep.Event
	points  int
	added   int64
	written int64
	stopped bool
	err     error
	hurry   chan struct{}
}

// linger is how long a few events wait for more, since a transaction costs as much as hundreds of points.
const linger = 20 * time.Millisecond

func (q *queue) hurryUp() {
	select {
	case q.hurry <- struct{}{}:
	default:
	}
}

func (q *queue) start(write func(events []sweep.Event, large bool) error) {
	q.changed.L, q.hurry = &q.mutex, make(chan struct{}, 1)
	go func() {
		q.mutex.Lock()
		defer q.mutex.Unlock()
		var spare []sweep.Event
		for q.err == nil && (!q.stopped || len(q.events) > 0) {
			if len(q.events) == 0 {
				q.changed.Wait()
				continue
			}
			if q.points < worthWriting {
				q.mutex.Unlock()
				select {
				case <-q.hurry:
				case <-time.After(linger):
				}
				q.mutex.Lock()
			}
			events, large := q.events, q.points >= worthWriting
			q.events, q.points = spare, 0
			q.changed.Broadcast()
			q.mutex.Unlock()
			err := write(events, large)
			q.mutex.Lock()
			clear(events)
			q.written, q.err, spare = q.written+int64(len(events)), err, events[:0]
			q.changed.Broadcast()
		}
	}()
}

func (q *queue) add(event sweep.Event) error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.points > queueLimit && q.err == nil {
		q.changed.Wait()
	}
	if q.err != nil {
		return q.err
	}
	q.events, q.added, q.points = append(q.events, event), q.added+1, q.points+10
	for _, series := range event.Series {
		q.points += len(series.Values)
	}
	if len(q.events) == 1 {
		q.changed.Broadcast()
	}
	if q.points >= worthWriting {
		q.hurryUp()
	}
	return nil
}

func (q *queue) flush() error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for added := q.added; q.written < added && q.err == nil; {
		q.hurryUp()
		q.changed.Wait()
	}
	return q.err
}

func (q *queue) stop() error {
	q.mutex.Lock()
	q.stopped = true
	q.changed.Broadcast()
	q.mutex.Unlock()
	return q.flush()
}
