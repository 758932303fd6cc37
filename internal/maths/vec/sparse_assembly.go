//go:build amd64 || arm64

package vec

// A sparseKernel is given a panel as a panelKernel is.
type sparseKernel func(panel *[]float32)

func (p *panel) multiplySparse(scatters bool) {
	switch {
	case inUse == Portable:
		p.multiplySparsePortable(scatters)
	case scatters:
		scatterKernels[inUse][p.columns-1](&p.a)
	default:
		collectKernels[inUse][p.columns-1](&p.a)
	}
}
