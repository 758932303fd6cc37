package program

import (
	"io"
	"os"
	"sync"

	"github.com/sweep/sweep/internal/runner/process"
)

// pipes carry a program's standard output and error to writers.
type pipes struct {
	ends    []*os.File // those that the program writes to
	copying sync.WaitGroup
}

const bufferBytes = 64 << 10

var (
	buffers    = sync.Pool{New: func() any { return new([bufferBytes]byte) }}
	emptyInput = sync.OnceValues(func() (*os.File, error) { return os.Open(os.DevNull) })
)

// connect gives the command its three streams.
func connect(command *process.Command, outputs [2]io.Writer) (*pipes, error) {
	if command.Stdin == nil {
		input, err := emptyInput()
		if err != nil {
			return nil, err
		}
		command.Stdin = input
	}
	p := &pipes{}
	for _, output := range outputs {
		from, to, err := os.Pipe()
		if err != nil {
			p.drain()
			return nil, err
		}
		p.ends = append(p.ends, to)
		p.copying.Go(func() { copyAndClose(output, from) })
	}
	command.Stdout = p.ends[0]
	command.Stderr = p.ends[1]
	return p, nil
}

// copyAndClose closes the program's stream if our own output is closed, as it would be without us.
func copyAndClose(to io.Writer, from *os.File) {
	defer from.Close()
	buffer := buffers.Get().(*[bufferBytes]byte)
	defer buffers.Put(buffer)
	// The wrapper hides the file's own WriteTo, which would not use the buffer.
	_, _ = io.CopyBuffer(to, struct{ io.Reader }{from}, buffer[:])
}

// drain waits until all that the program wrote has been read.
func (p *pipes) drain() {
	for _, end := range p.ends {
		_ = end.Close() // nothing of ours was written to it
	}
	p.copying.Wait()
}
