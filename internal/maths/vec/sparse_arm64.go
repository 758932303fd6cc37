package vec

// These are indexed as sharedKernels is.
var (
	collectKernels = [...][]sparseKernel{
		NEON: {
			collect1NEON, collect2NEON, collect3NEON, collect4NEON,
			collect5NEON, collect6NEON, collect7NEON, collect8NEON,
		},
	}
	scatterKernels = [...][]sparseKernel{
		NEON: {
			scatter1NEON, scatter2NEON, scatter3NEON, scatter4NEON,
			scatter5NEON, scatter6NEON, scatter7NEON, scatter8NEON,
		},
	}
)
