// Package vec holds the float32 primitives that all training is written on.
//
// Every primitive computes each element by the same operations in the same order, wherever the element
// lies and on NEON, AVX2 and AVX-512 alike. That is why a run's numbers do not depend on its company.
//
// In the element-wise functions the first slice sets the length. Coefficients, such as the a of Scale, hold
// one number for each lane, fill whole registers, and repeat along the other slices.
package vec

import (
	"sync/atomic"
	"unsafe"
)

//go:generate go -C gen build -o ../gen.exe .
//go:generate ./gen.exe -out kernels_amd64.s -stubs kernels_amd64.go -pkg vec
//go:generate rm gen.exe

const (
	line       = 16 // floats in a cache line, and in the widest register
	floatBytes = 4
	lineBytes  = line * floatBytes
)

// Set names one implementation of the primitives.
type Set int

// The kernel sets.
const (
	Portable Set = iota
	NEON
	AVX2
	AVX512
)

func (s Set) String() string { return [...]string{"portable", "NEON", "AVX2", "AVX-512"}[s] }

var (
	available = availableSets() // on this processor, the fastest last
	inUse     = available[len(available)-1]
)

// InUse returns the kernel set that the primitives run on.
func InUse() Set { return inUse }

// EachSet calls f once with each kernel set that this processor has in use. Nothing else may compute meanwhile.
func EachSet(f func(Set)) {
	previous := inUse
	defer func() { inUse = previous }()
	for _, set := range available {
		inUse = set
		f(set)
	}
}

// Width returns the number of floats in a register of the kernel set in use.
func Width() int { return tiles[inUse].width }

// Lanes rounds a number of runs up to whole registers.
func Lanes(runs int) int { return roundUp(runs, Width()) }

// Pad rounds a number of floats up to whole cache lines.
func Pad(n int) int { return roundUp(n, line) }

func ceilDiv(n, divisor int) int { return (n + divisor - 1) / divisor }

func roundUp(n, multiple int) int { return ceilDiv(n, multiple) * multiple }

var largeArrays atomic.Uint32

// New returns n zeros that start on a cache line.
func New(n int) []float32 {
	floats := takeSpare(n)
	if floats == nil {
		floats = Reserve(n)
	}
	// Memory that is read before it is written takes a second page fault, which interrupts every core.
	clear(floats)
	return floats
}

// Reserve is New for an array that is written before it is read. Those who write it share its page faults.
// Large arrays would all start on a page's edge, where the cache takes one for another, so each begins a little
// further in.
func Reserve(n int) []float32 {
	const (
		pageLines = 64
		stagger   = 13 // lines; it shares no factor with pageLines, so every line of a page gets its turn
	)
	skip := 0
	if n >= pageLines*line {
		skip = int(largeArrays.Add(1)*stagger%pageLines) * line
	}
	floats := fromNextMultiple(allocate(skip+n+line), lineBytes)
	return floats[skip : skip+n : skip+n]
}

// fromNextMultiple drops the floats before the first whose address is a multiple of some bytes.
func fromNextMultiple(floats []float32, bytes uintptr) []float32 {
	gap := -uintptr(unsafe.Pointer(&floats[0])) % bytes
	return floats[gap/floatBytes:]
}

// Fill sets every element of dst to x.
func Fill(dst []float32, x float32) {
	for i := range dst {
		dst[i] = x
	}
}
