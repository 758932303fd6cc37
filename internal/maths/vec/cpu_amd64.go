package vec

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

func widest() Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return Portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return AVX512
	}
	return AVX2
}

// WithoutDenormals calls f with denormal numbers read and written as zero. Decaying optimizer state
// reaches them, and many processors are a hundred times slower there.
func WithoutDenormals(f func()) {
	const defaults, flushToZero, readAsZero = 0x1f80, 1 << 15, 1 << 6
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer swapMXCSR(swapMXCSR(defaults | flushToZero | readAsZero))
	f()
}

func wholeVectors(n int) int {
	if n&(Width()-1) != 0 {
		panic("vec: coefficients must fill whole vectors")
	}
	return n
}

// panelKernels is indexed by the kernel set and then by the number of columns in a tile, less one.
var panelKernels = [...][]struct{ shared, laneWise func(*[]float32, bool) }{
	AVX2: {
		{shared1AVX2, laneWise1AVX2}, {shared2AVX2, laneWise2AVX2},
		{shared: shared3AVX2}, {shared: shared4AVX2}, {shared: shared5AVX2}, {shared: shared6AVX2},
	},
	AVX512: {
		{shared1AVX512, laneWise1AVX512}, {shared2AVX512, laneWise2AVX512},
		{shared3AVX512, laneWise3AVX512}, {shared4AVX512, laneWise4AVX512},
	},
}

func (p *panel) multiply(add bool) {
	switch {
	case inUse == Portable:
		p.multiplyPortable(add)
	case p.laneWise:
		panelKernels[inUse][p.columns-1].laneWise(&p.a, add)
	default:
		panelKernels[inUse][p.columns-1].shared(&p.a, add)
	}
}

func transpose(dst, src Matrix) {
	if inUse == Portable {
		transposePortable(dst, src)
		return
	}
	for row := 0; row < src.Rows; row += 8 {
		transposeAVX2(&dst.Data[row], &src.Data[row*src.RowStep], dst.ColStep, src.RowStep, src.Cols)
	}
}

// Prefetch asks for the start of some floats to be brought into the cache. The processor follows the rest by itself.
func Prefetch(floats []float32) { prefetch(&floats[0], min(len(floats), 16*line)) }

// Gather copies the chosen rows of src to the first rows of dst. Both have the same Shape but for their height.
func Gather(dst, src Matrix, rows []int32) {
	if inUse == Portable {
		gatherPortable(dst, src, rows)
		return
	}
	for _, row := range rows {
		_ = src.Data[int(row)*src.RowStep:][src.RowStep-1]
	}
	_ = dst.Data[len(rows)*wholeVectors(src.RowStep)-1]
	gatherAVX2(&dst.Data[0], &src.Data[0], &rows[0], len(rows), src.RowStep)
}

// Spread repeats each float of src in dst, for lanes that fill whole registers.
func Spread(dst, src []float32, lanes int) {
	if inUse == Portable {
		spreadPortable(dst, src, lanes)
		return
	}
	_ = dst[len(src)*wholeVectors(lanes)-1]
	spreadAVX2(&dst[0], &src[0], len(src), lanes)
}
