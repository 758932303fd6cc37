package engine

import (
	"fmt"
	"sync"

	"github.com/sweep/sweep/internal/record"
)

// A Failure is a run that failed, and why.
type Failure struct {
	Run    int64
	UID    string
	Reason string
}

// AllFailed stops a sweep whose first runs all fail, since the rest would too.
type AllFailed []Failure

func (f AllFailed) Error() string { return fmt.Sprintf("the first %d runs all failed", len(f)) }

const failuresToGiveUp = 3

// A failureWatch looks out for a sweep in which nothing works.
type failureWatch struct {
	mutex    sync.Mutex
	armed    bool // until some run has not failed
	failures AllFailed
}

// note returns an error if the sweep should stop.
func (w *failureWatch) note(ending Ending) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if ending.Status != record.Failed {
		w.armed = false
	}
	if !w.armed {
		return nil
	}
	w.failures = append(w.failures, Failure{Run: ending.Run.ID, UID: ending.Run.UID, Reason: ending.Error})
	if len(w.failures) == failuresToGiveUp {
		return w.failures
	}
	return nil
}
