package vec

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large array most of its page faults, and rows gathered from it their address look-ups.
func preferHugePages(floats []float32) {
	if bytes := 4 * len(floats); bytes >= 4<<20 {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), bytes), unix.MADV_HUGEPAGE) // it is only a hint
	}
}
