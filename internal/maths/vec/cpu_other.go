//go:build !amd64 && !arm64

package vec

func availableSets() []Set { return []Set{Portable} }

// WithoutDenormals calls f, with denormal numbers as they are.
func WithoutDenormals(f func()) { f() }

func (p *panel) multiply(add bool) { p.multiplyPortable(add) }

func transpose(dst, src Matrix) { transposePortable(dst, src) }

// Prefetch does nothing on this processor.
func Prefetch([]float32) {}

// Gather copies the chosen rows of src to the first rows of dst. Both have the same Shape but for their height.
func Gather(dst, src Matrix, rows []int32) { gatherPortable(dst, src, rows) }

// Spread repeats each float of src in dst, for lanes that fill whole registers.
func Spread(dst, src []float32, lanes int) { spreadPortable(dst, src, lanes) }
