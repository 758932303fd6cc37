package database

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/sweep/sweep/internal/record"
)

func TestOneWorkerLendsItsCoreUntilTheWriterCatchesUpOrFails(t *testing.T) {
	for _, outcome := range []error{nil, errors.New("the disk is full")} {
		synctest.Test(t, func(t *testing.T) {
			var q queue
			outcomes := make(chan error)
			q.start(func(...record.Event) error { return <-outcomes })
			var waiting atomic.Int64
			lend := func() {
				waiting.Add(1)
				q.lendCore()
				waiting.Add(-1)
			}
			expectWaiting := func(want int64, when string) {
				synctest.Wait()
				if got := waiting.Load(); got != want {
					t.Errorf("%d workers wait %s, want %d", got, when, want)
				}
			}

			must(t, q.add(record.Event{}))
			go lend()
			expectWaiting(0, "for one event")

			must(t, q.add(record.Event{Series: []record.Series{{Values: make([]float64, enoughLoad)}}}))
			for range 3 {
				go lend()
			}
			expectWaiting(1, "for a large transaction")

			outcomes <- outcome
			expectWaiting(0, "after it")
			if err := q.stop(); !errors.Is(err, outcome) {
				t.Errorf("got %v, want %v", err, outcome)
			}
		})
	}
}
