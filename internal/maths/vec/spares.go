package vec

import "sync"

// Packs of one shape follow each other, so the next one can use the arrays of the last. Smaller arrays than these
// are not worth keeping, and larger ones would raise the peak of memory.
const (
	minSpareFloats = 256
	maxSpareFloats = 1 << 20
)

// spares holds a *sync.Pool of *[]float32 for each length.
var spares sync.Map

func isWorthKeeping(n int) bool { return minSpareFloats <= n && n <= maxSpareFloats }

// Release lets New hand out some of its arrays again, each up to its capacity. Nothing may use them afterwards.
func Release(arrays ...[]float32) {
	for _, array := range arrays {
		whole := array[:cap(array)]
		if isWorthKeeping(len(whole)) {
			pool, _ := spares.LoadOrStore(len(whole), new(sync.Pool))
			pool.(*sync.Pool).Put(&whole)
		}
	}
}

// takeSpare returns a released array of n floats with whatever it holds, or nil.
func takeSpare(n int) []float32 {
	pool, ok := spares.Load(n)
	if !ok {
		return nil
	}
	array, ok := pool.(*sync.Pool).Get().(*[]float32)
	if !ok {
		return nil
	}
	return *array
}
