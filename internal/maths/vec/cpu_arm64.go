package vec

// availableSets asks nothing, since Go runs on no arm64 without NEON.
func availableSets() []Set { return []Set{Portable, NEON} }

// flushDenormals is the bit of the FPCR register that does so for arguments and for results.
const flushDenormals = 1 << 24

// These are indexed by the kernel set and then by the number of columns in a tile, less one.
var (
	sharedKernels = [...][]panelKernel{
		NEON: {shared1NEON, shared2NEON, shared3NEON, shared4NEON, shared5NEON, shared6NEON, shared7NEON, shared8NEON},
	}
	laneWiseKernels = [...][]panelKernel{
		NEON: {laneWise1NEON, laneWise2NEON, laneWise3NEON, laneWise4NEON},
	}
)
