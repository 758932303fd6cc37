package program

import (
	"io"
	"os"
	"sync"

	"github.com/sweep/sweep/internal/runner/process"
)

// pipes carry a program's standard output and error to writers.
type pipes []*process.Pipe

var emptyInput = sync.OnceValues(func() (*os.File, error) { return os.Open(os.DevNull) })

// connect gives the command its three streams.
func connect(command *process.Command, outputs [2]io.Writer) (pipes, error) {
	if command.Stdin == nil {
		input, err := emptyInput()
		if err != nil {
			return nil, err
		}
		command.Stdin = input
	}
	var p pipes
	for _, output := range outputs {
		pipe, err := process.NewPipe(output)
		if err != nil {
			p.drain()
			return nil, err
		}
		p = append(p, pipe)
	}
	command.Stdout = p[0].End
	command.Stderr = p[1].End
	return p, nil
}

// drain waits until all that the program wrote has been read.
func (p pipes) drain() {
	for _, pipe := range p {
		pipe.Drain()
	}
}
