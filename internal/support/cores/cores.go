// Package cores shares a loop among the cores, for work that everything else is waiting on.
package cores

import (
	"runtime"
	"sync"
	"time"
)

// Share calls work for parts of n items that each take about the given time, and returns when all are done.
func Share(n int, each time.Duration, work func(from, to int)) {
	const worthAGoroutine = 200 * time.Microsecond
	var parts sync.WaitGroup
	count := max(1, min(runtime.NumCPU(), n, int(time.Duration(n)*each/worthAGoroutine)))
	for part := 1; part < count; part++ {
		parts.Go(func() { work(part*n/count, (part+1)*n/count) })
	}
	work(0, n/count)
	parts.Wait()
}
