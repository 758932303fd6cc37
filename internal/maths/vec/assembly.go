//go:build amd64 || arm64

package vec

import "runtime"

// WithoutDenormals calls f with denormal numbers read and written as zero. Decaying optimizer state
// reaches them, and many processors are a hundred times slower there.
//
// Here lies the one difference between the architectures. A result that only its rounding lifts to the
// smallest normal number, 2⁻¹²⁶, is that number on amd64 and zero on arm64.
func WithoutDenormals(f func()) {
	runtime.LockOSThread() // each thread has its own control register
	defer runtime.UnlockOSThread()
	previous := swapFloatControl(flushDenormals)
	defer swapFloatControl(previous)
	f()
}

// wholeVectors returns n, and panics unless that many floats fill the assembly's registers.
func wholeVectors(n int) int {
	if inUse != Portable && n&(Width()-1) != 0 {
		panic("vec: coefficients must fill whole vectors")
	}
	return n
}

// A panelKernel is given a pointer to a panel's first field, since its generator does not know the type.
type panelKernel func(panel *[]float32, add bool)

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
	for row := 0; row < src.Rows; row += min(Width(), transposeRows) {
		transposeStrip(&dst.Data[row], &src.Data[row*src.RowStep], dst.ColStep, src.RowStep, src.Cols)
	}
}

// Prefetch asks for the start of some floats to be brought into the cache. The processor follows the rest by itself.
func Prefetch(floats []float32) {
	const maxLines = 16
	if inUse != Portable && len(floats) > 0 {
		prefetchLines(&floats[0], min(len(floats), maxLines*line))
	}
}

// Gather copies the chosen rows of src to the first rows of dst. Both have the same Shape but for their height.
func Gather(dst, src Matrix, rows []int32) {
	// The assembly copies whole cache lines, and at least one. Long rows need no prefetching.
	const longRow = 2048
	if inUse == Portable || len(rows) == 0 || src.RowStep%line != 0 || src.RowStep > longRow {
		gatherPortable(dst, src, rows)
		return
	}
	for _, row := range rows {
		_ = src.Data[int(row)*src.RowStep:][src.RowStep-1]
	}
	_ = dst.Data[len(rows)*src.RowStep-1]
	gatherLines(&dst.Data[0], &src.Data[0], &rows[0], len(rows), src.RowStep)
}

// Spread repeats each float of src in dst, for lanes that fill whole registers.
func Spread(dst, src []float32, lanes int) {
	if inUse == Portable || len(src) == 0 {
		spreadPortable(dst, src, lanes)
		return
	}
	_ = dst[len(src)*wholeVectors(lanes)-1]
	spreadFloats(&dst[0], &src[0], len(src), lanes)
}
