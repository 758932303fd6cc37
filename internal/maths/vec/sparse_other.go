//go:build !amd64 && !arm64

package vec

func (p *panel) multiplySparse(scatters bool) { p.multiplySparsePortable(scatters) }
