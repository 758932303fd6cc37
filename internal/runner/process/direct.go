package process

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// A directKeeper starts programs itself, with no supervisor. It is the Keeper of macOS and Windows.
// It is compiled on Linux too, where the tests run what macOS does.
type directKeeper struct {
	// Foreground leaves programs in the terminal's process group, so that they can read from it and get its Ctrl-C.
	Foreground bool
}

// Run returns when the program is gone, and those of its descendants that can be found.
// The error may be an *Exit or ErrTimeout, or wrap ErrStart.
func (k *directKeeper) Run(c Command, stop <-chan Stop) error {
	command := c.toExec()
	f, err := startFamily(command, k.Foreground)
	if err != nil {
		return fmt.Errorf("%w %s: %w", ErrStart, c.Argv[0], err)
	}
	defer f.close()
	err = waitOrStop(command, f, c.Timeout, stop)
	waitWhile(f.isAlive, leftoverTime)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitOf(failure.Sys().(syscall.WaitStatus))
	}
	return err
}

// Close has nothing to do.
func (k *directKeeper) Close() error { return nil }

// waitOrStop returns when the program itself has ended. Until then it carries out each Stop, and the timeout.
func waitOrStop(command *exec.Cmd, f *family, timeout time.Duration, stop <-chan Stop) error {
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()

	var timeIsUp, graceOver <-chan time.Time
	if timeout > 0 {
		timeIsUp = time.After(timeout)
	}
	var killTime time.Time
	timedOut := false
	for {
		var how Stop
		select {
		case err := <-done:
			if timedOut {
				return ErrTimeout
			}
			return err
		case <-graceOver:
			f.kill()
			continue
		case <-timeIsUp:
			timedOut = true
			how = PoliteStop
		case how = <-stop:
		}
		f.tell(how)
		// A second Stop may shorten the grace, but not extend it.
		due := time.Now().Add(how.Grace)
		if !how.Spare && (killTime.IsZero() || due.Before(killTime)) {
			killTime = due
			graceOver = time.After(how.Grace)
		}
	}
}

// leftoverTime is how long the rest of a family may go on after its program. Without /proc, a filter that is passing on
// the last of the output, such as tee, cannot be told from a process that would never end.
const leftoverTime = 400 * time.Millisecond

func waitWhile(holds func() bool, atMost time.Duration) {
	deadline := time.Now().Add(atMost)
	for holds() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
}
