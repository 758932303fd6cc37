//go:build !amd64

package vec

func widest() Set { return Portable }

// WithoutDenormals calls f. These processors compute with denormal numbers at full speed.
func WithoutDenormals(f func()) { f() }

func (p *panel) multiply(add bool) { p.multiplyPortable(add) }

func transpose(dst, src Matrix) { transposePortable(dst, src) }
