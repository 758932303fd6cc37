package vec

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocate returns n zeros. A large array lies in whole huge pages, which spares it most of its page faults,
// and rows that are gathered from it their address look-ups.
func allocate(n int) []float32 {
	const (
		hugePageBytes = 2 << 20
		hugePage      = hugePageBytes / floatBytes
		large         = 2 * hugePage
	)
	if n < large {
		return make([]float32, n)
	}
	size := roundUp(n, hugePage)
	floats := fromNextMultiple(make([]float32, size+hugePage), hugePageBytes)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), size*floatBytes)
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // it is only a hint
	return floats[:n]
}
