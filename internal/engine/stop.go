package engine

import (
	"context"
	"sync"
)

// A stopSignal tells all the attempts of a config that it has been pruned.
type stopSignal struct {
	mutex   sync.Mutex
	stopped bool
	cancels []context.CancelFunc
}

// Stop prunes the attempt's config. When it returns, the contexts of its attempts have ended.
func (a *Attempt) Stop() {
	a.stop.mutex.Lock()
	defer a.stop.mutex.Unlock()
	a.stop.stopped = true
	for _, cancel := range a.stop.cancels {
		cancel()
	}
}

// IsStopped reports whether the run has been pruned. The runner should then stop it and call End.
func (a *Attempt) IsStopped() bool {
	a.stop.mutex.Lock()
	defer a.stop.mutex.Unlock()
	return a.stop.stopped
}

// Context returns a context that also ends when the attempt is pruned.
func (a *Attempt) Context(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	a.stop.mutex.Lock()
	defer a.stop.mutex.Unlock()
	a.stop.cancels = append(a.stop.cancels, cancel)
	if a.stop.stopped {
		cancel()
	}
	return ctx, cancel
}
