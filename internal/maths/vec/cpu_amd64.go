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
	const ( // bits of the MXCSR register, of which each thread has its own
		defaults    = 0x1f80
		flushToZero = 1 << 15
		readAsZero  = 1 << 6
	)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	previous := swapMXCSR(defaults | flushToZero | readAsZero)
	defer swapMXCSR(previous)
	f()
}

// wholeVectors returns n, and panics unless that many floats fill whole registers.
func wholeVectors(n int) int {
	if n&(Width()-1) != 0 {
		panic("vec: coefficients must fill whole vectors")
	}
	return n
}

// A panelKernel is given a pointer to a panel's first field, since its generator does not know the type.
type panelKernel func(panel *[]float32, add bool)

// These are indexed by the kernel set and then by the number of columns in a tile, less one.
var (
	sharedKernels = [...][]panelKernel{
		AVX2:   {shared1AVX2, shared2AVX2, shared3AVX2, shared4AVX2, shared5AVX2, shared6AVX2},
		AVX512: {shared1AVX512, shared2AVX512, shared3AVX512, shared4AVX512},
	}
	laneWiseKernels = [...][]panelKernel{
		AVX2:   {laneWise1AVX2, laneWise2AVX2},
		AVX512: {laneWise1AVX512, laneWise2AVX512, laneWise3AVX512, laneWise4AVX512},
	}
)

func (p *panel) multiply(add bool) {
	switch {
	case inUse == Portable:
		p.multiplyPortable(add)
	case p.laneWise:
		laneWiseKernels[inUse][p.columns-1](&p.a, add)
	default:
		sharedKernels[inUse][p.columns-1](&p.a, add)
	}
}

func transpose(dst, src Matrix) {
	if inUse == Portable {
		transposePortable(dst, src)
		return
	}
	for row := 0; row < src.Rows; row += transposeRows {
		transposeAVX2(&dst.Data[row], &src.Data[row*src.RowStep], dst.ColStep, src.RowStep, src.Cols)
	}
}

// Prefetch asks for the start of some floats to be brought into the cache. The processor follows the rest by itself.
func Prefetch(floats []float32) {
	const maxLines = 16
	if len(floats) > 0 {
		prefetch(&floats[0], min(len(floats), maxLines*line))
	}
}

// Gather copies the chosen rows of src to the first rows of dst. Both have the same Shape but for their height.
func Gather(dst, src Matrix, rows []int32) {
	// The assembly copies whole cache lines, and at least one.
	if inUse == Portable || len(rows) == 0 || src.RowStep%line != 0 {
		gatherPortable(dst, src, rows)
		return
	}
	for _, row := range rows {
		_ = src.Data[int(row)*src.RowStep:][src.RowStep-1]
	}
	_ = dst.Data[len(rows)*src.RowStep-1]
	gatherAVX2(&dst.Data[0], &src.Data[0], &rows[0], len(rows), src.RowStep)
}

// Spread repeats each float of src in dst, for lanes that fill whole registers.
func Spread(dst, src []float32, lanes int) {
	if inUse == Portable || len(src) == 0 {
		spreadPortable(dst, src, lanes)
		return
	}
	_ = dst[len(src)*wholeVectors(lanes)-1]
	spreadAVX2(&dst[0], &src[0], len(src), lanes)
}
