package process

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

// A Pipe carries one of a program's output streams to a writer.
type Pipe struct {
	// End is the file for the program to write to.
	End *os.File

	from   *os.File
	copied chan struct{}
}

const bufferBytes = 64 << 10

var buffers = sync.Pool{New: func() any { return new([bufferBytes]byte) }}

// NewPipe begins to copy. The caller must Drain the pipe.
func NewPipe(to io.Writer) (*Pipe, error) {
	from, end, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &Pipe{End: end, from: from, copied: make(chan struct{})}
	go p.copyAndClose(to)
	return p, nil
}

// maxPipeBytes is the most that a pipe holds, even one that a program has enlarged.
const maxPipeBytes = 1 << 20

// copyAndClose closes the program's stream if our own output is closed, as it would be without us.
func (p *Pipe) copyAndClose(to io.Writer) {
	defer close(p.copied)
	defer p.from.Close()
	buffer := buffers.Get().(*[bufferBytes]byte)
	defer buffers.Put(buffer)
	// The wrapper hides the file's own WriteTo, which would not use the buffer.
	_, err := io.CopyBuffer(to, struct{ io.Reader }{p.from}, buffer[:])
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// The limit is for a leftover process that writes faster than we read.
		_, _ = io.CopyBuffer(to, io.LimitReader(withoutWaiting(p.from), maxPipeBytes), buffer[:])
	}
}

// Drain returns once all that a program wrote before its end has been copied. It does not wait for the pipe to close,
// since a process that the Keeper could not find or kill may hold it open for ever.
func (p *Pipe) Drain() {
	_ = p.End.Close() // nothing of ours was written to it
	// This fails if the copy has ended, and on Windows, where no process outlives its job object.
	_ = p.from.SetReadDeadline(time.Now())
	<-p.copied
}
