package vec

// These are indexed as sharedKernels is.
var (
	collectKernels = [...][]sparseKernel{
		AVX2: {collect1AVX2, collect2AVX2, collect3AVX2, collect4AVX2, collect5AVX2, collect6AVX2},
		AVX512: {
			collect1AVX512, collect2AVX512, collect3AVX512, collect4AVX512,
			collect5AVX512, collect6AVX512, collect7AVX512, collect8AVX512,
		},
	}
	scatterKernels = [...][]sparseKernel{
		AVX2: {scatter1AVX2, scatter2AVX2, scatter3AVX2, scatter4AVX2, scatter5AVX2, scatter6AVX2},
		AVX512: {
			scatter1AVX512, scatter2AVX512, scatter3AVX512, scatter4AVX512,
			scatter5AVX512, scatter6AVX512, scatter7AVX512, scatter8AVX512,
		},
	}
)
