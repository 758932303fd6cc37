// Package vec holds the float32 primitives that all training is written on.
//
// Every primitive computes each element by the same operations in the same order, wherever the element
// lies and on both AVX2 and AVX-512. That is why a run's numbers do not depend on its company.
//
// In the element-wise functions the first slice sets the length. Coefficients (a, b, eps and the like) hold
// one number for each lane, fill whole registers, and repeat along the other slices.
package vec

import (
	"sync/atomic"
	"unsafe"
)

//go:generate go -C gen build -o ../gen.exe .
//go:generate ./gen.exe -out kernels_amd64.s -stubs kernels_amd64.go -pkg vec
//go:generate rm gen.exe

// line is the number of floats in a cache line, and in the widest register.
const line = 16

// Set names one implementation of the primitives.
type Set int

// The kernel sets, narrowest first.
const (
	Portable Set = iota
	AVX2
	AVX512
)

func (s Set) String() string { return [...]string{"portable", "AVX2", "AVX-512"}[s] }

var inUse = widest()

// InUse returns the kernel set that the primitives run on.
func InUse() Set { return inUse }

// EachSet calls f once with each kernel set that this processor has in use. Nothing else may compute meanwhile.
func EachSet(f func(Set)) {
	defer func() { inUse = widest() }()
	for inUse = Portable; inUse <= widest(); inUse++ {
		f(inUse)
	}
}

// Width returns the number of floats in a register of the kernel set in use.
func Width() int { return tiles[inUse].width }

// Lanes rounds a number of runs up to whole registers.
func Lanes(runs int) int { return (runs + Width() - 1) / Width() * Width() }

// Pad rounds a number of floats up to whole cache lines.
func Pad(n int) int { return (n + line - 1) / line * line }

var largeArrays atomic.Uint32

// New returns n zeros that start on a cache line. Large arrays would all start on a page's edge, where
// the cache takes one for another, so each begins a little further in.
func New(n int) []float32 {
	skip := 0
	if n >= 1024 {
		skip = int(largeArrays.Add(1)*13%64) * line
	}
	floats := make([]float32, skip+n+line)
	preferHugePages(floats)
	// Memory that is read before it is written takes a second page fault, which interrupts every core.
	clear(floats)
	skip += int(-uintptr(unsafe.Pointer(&floats[0])) % 64 / 4)
	return floats[skip : skip+n : skip+n]
}

// Fill sets every element of dst to x.
func Fill(dst []float32, x float32) {
	for i := range dst {
		dst[i] = x
	}
}
