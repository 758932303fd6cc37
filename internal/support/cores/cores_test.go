package cores

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestShareVisitsEveryItemOnce(t *testing.T) {
	for _, each := range []time.Duration{0, 10 * time.Microsecond, time.Second} {
		for n := range 100 {
			visits := make([]int, n)
			Share(n, each, func(from, to int) {
				for i := from; i < to; i++ {
					visits[i]++
				}
			})
			if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
				t.Fatalf("%d items of %v: visits %v", n, each, visits)
			}
		}
	}
}

func TestShareSplitsOnlyWorkThatIsWorthIt(t *testing.T) {
	const n = 10_000
	for each, want := range map[time.Duration]int{time.Nanosecond: 1, time.Second: runtime.NumCPU()} {
		var parts atomic.Int64
		Share(n, each, func(_, _ int) { parts.Add(1) })
		if int(parts.Load()) != want {
			t.Errorf("items of %v went in %d parts, want %d", each, parts.Load(), want)
		}
	}
}
