//go:build unix

package process

import (
	"io"
	"os"
	"syscall"
)

// withoutWaiting returns a reader that ends as soon as the pipe is empty. It ignores the pipe's deadline.
func withoutWaiting(pipe *os.File) io.Reader { return eagerReader{pipe: pipe} }

type eagerReader struct{ pipe *os.File }

func (r eagerReader) Read(buffer []byte) (int, error) {
	raw, err := r.pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	length := 0
	err = raw.Control(func(descriptor uintptr) {
		length, _ = syscall.Read(int(descriptor), buffer) // package os has made the pipe non-blocking
	})
	if err != nil || length <= 0 {
		return 0, io.EOF
	}
	return length, nil
}
