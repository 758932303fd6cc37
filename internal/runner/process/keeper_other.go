//go:build !linux

package process

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// A Keeper runs one program at a time. Only Linux lets it clean up after its own process is killed.
type Keeper struct {
	// Foreground leaves programs in the terminal's process group, so that they can read from it and get its Ctrl-C.
	Foreground bool
}

// Run returns when the program is gone. The error may be an *Exit or ErrTimeout,
// or wrap ErrStart.
func (k *Keeper) Run(c Command, stop <-chan Stop) error {
	command := c.toExec()
	k.setGroup(command)
	if err := command.Start(); err != nil {
		return fmt.Errorf("%w %s: %w", ErrStart, c.Argv[0], err)
	}
	pid := command.Process.Pid
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()

	var graceOver, timeIsUp <-chan time.Time
	if c.Timeout > 0 {
		timeIsUp = time.After(c.Timeout)
	}
	timedOut := false
	for {
		select {
		case <-timeIsUp:
			timedOut = true
			graceOver = time.After(PoliteStop.Grace)
			k.tell(pid, PoliteStop)
		case how := <-stop:
			if !how.Spare {
				graceOver = time.After(how.Grace)
			}
			if !how.Silent {
				k.tell(pid, how)
			}
		case <-graceOver:
			k.kill(pid)
		case err := <-done:
			k.killLeftovers(pid)
			if timedOut {
				return ErrTimeout
			}
			if failure, ok := errors.AsType[*exec.ExitError](err); ok {
				return exitOf(failure.Sys().(syscall.WaitStatus))
			}
			return err
		}
	}
}

// Close has nothing to do here.
func (k *Keeper) Close() error { return nil }

// Supervise is never called here.
func Supervise() error { return errors.ErrUnsupported }
