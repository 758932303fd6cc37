//go:build !linux

package process

import (
	"errors"
	"fmt"
	"os/exec"
	"time"
)

// A Keeper runs one program at a time. Only Linux lets it clean up after its own process is killed.
type Keeper struct {
	// Foreground leaves programs in the terminal's process group, so that they can read from it and get its Ctrl-C.
	Foreground bool
}

// Run returns when the program is gone. The error may be an *Exit, or wrap ErrStart.
func (k *Keeper) Run(c Command, stop <-chan Stop) error {
	command := exec.Command(c.Argv[0], c.Argv[1:]...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = c.Dir, c.Stdin, c.Stdout, c.Stderr
	command.Env = append(command.Environ(), c.Env...)
	end := k.prepare(command)
	if err := command.Start(); err != nil {
		return fmt.Errorf("%w %s: %w", ErrStart, c.Argv[0], err)
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for deadline := (<-chan time.Time)(nil); ; {
		select {
		case how := <-stop:
			if deadline = time.After(how.Grace); !how.Silent {
				end(false)
			}
		case <-deadline:
			end(true)
		case err := <-done:
			if failure, ok := errors.AsType[*exec.ExitError](err); ok {
				err = exitOf(failure)
			}
			k.sweepUp(command)
			return err
		}
	}
}

// Close has nothing to do here.
func (k *Keeper) Close() error { return nil }

// Supervise is never called here.
func Supervise() error { return errors.ErrUnsupported }
