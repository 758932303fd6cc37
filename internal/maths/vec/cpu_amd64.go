package vec

import "golang.org/x/sys/cpu"

func availableSets() []Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []Set{Portable}
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return []Set{Portable, AVX2, AVX512}
	}
	return []Set{Portable, AVX2}
}

// These are bits of the MXCSR register.
const (
	floatDefaults  = 0x1f80
	flushToZero    = 1 << 15
	readAsZero     = 1 << 6
	flushDenormals = floatDefaults | flushToZero | readAsZero
)

// These are indexed by the kernel set and then by the number of columns in a tile, less one.
var (
	sharedKernels = [...][]panelKernel{
		AVX2: {shared1AVX2, shared2AVX2, shared3AVX2, shared4AVX2, shared5AVX2, shared6AVX2},
		AVX512: {
			shared1AVX512, shared2AVX512, shared3AVX512, shared4AVX512,
			shared5AVX512, shared6AVX512, shared7AVX512, shared8AVX512,
		},
	}
	laneWiseKernels = [...][]panelKernel{
		AVX2:   {laneWise1AVX2, laneWise2AVX2},
		AVX512: {laneWise1AVX512, laneWise2AVX512, laneWise3AVX512, laneWise4AVX512},
	}
)
