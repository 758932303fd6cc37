package vec

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large array most of its page faults, and rows gathered from it their address look-ups.
func preferHugePages(floats []float32) {
	const large = 4 << 20
	size := floatBytes * len(floats)
	if size >= large {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), size)
		_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // it is only a hint
	}
}
