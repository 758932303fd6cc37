// Package cores shares a loop among the cores, for work that everything else is waiting on.
package cores

import (
	"runtime"
	"sync"
	"time"
)

// minPartTime is the least work that is worth a goroutine of its own.
const minPartTime = 200 * time.Microsecond

// Share calls work for parts of n items that each take about the given time, and returns when all are done.
func Share(n int, each time.Duration, work func(from, to int)) {
	worthwhile := int(time.Duration(n) * each / minPartTime)
	parts := max(1, min(runtime.NumCPU(), n, worthwhile))
	var others sync.WaitGroup
	for part := 1; part < parts; part++ {
		others.Go(func() { work(part*n/parts, (part+1)*n/parts) })
	}
	work(0, n/parts)
	others.Wait()
}
