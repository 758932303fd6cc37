//go:build !linux

package vec

func allocate(n int) []float32 { return make([]float32, n) }
