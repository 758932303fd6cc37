// Package process runs programs so that neither they nor their children outlive the caller.
package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// A Command is one program to run. Its streams are files, so that the program writes to them directly.
type Command struct {
	Argv []string
	Dir  string
	Env  []string // added to the caller's own
	// Timeout, if not 0, is when the program gets the PoliteStop.
	Timeout time.Duration

	Stdin, Stdout, Stderr *os.File `json:"-"`
	// Leftovers, if not nil, is filled in when the program has ended.
	Leftovers *Leftovers `json:"-"`
}

func (c Command) toExec() *exec.Cmd {
	command := exec.Command(c.Argv[0], c.Argv[1:]...)
	command.Dir = c.Dir
	command.Env = append(command.Environ(), c.Env...) // Environ sets PWD by Dir
	command.Stdin = c.Stdin
	command.Stdout = c.Stdout
	command.Stderr = c.Stderr
	return command
}

// A Stop says how to end a program early.
type Stop struct {
	Signal syscall.Signal // SIGTERM, if none is given
	Silent bool           // it has been told already, by the terminal
	Grace  time.Duration  // before it is killed
	Spare  bool           // it only gets the signal, and may go on
}

func (s Stop) signal() syscall.Signal { return cmp.Or(s.Signal, syscall.SIGTERM) }

// PoliteStop gives a program time to save a checkpoint.
var PoliteStop = Stop{Grace: 5 * time.Second}

// ErrTimeout is the error of a program that still ran when its time was up.
var ErrTimeout = errors.New("timeout")

// Catch sends to the channel those of the signals that are not ignored. Programs inherit ignoring a signal, which is
// how nohup works, and catching it would undo that.
func Catch(caught chan<- os.Signal, signals ...os.Signal) {
	for _, each := range signals {
		if !signal.Ignored(each) {
			signal.Notify(caught, each)
		}
	}
}

// An Exit is the error of a program that did not exit with 0.
type Exit struct {
	Code   int // 128 plus the signal, if one killed it
	Signal string
}

func (e *Exit) Error() string {
	if e.Signal != "" {
		return "ended by a signal (" + e.Signal + ")"
	}
	return fmt.Sprint("exit code ", e.Code)
}

// signalCodeBase is what a shell adds to a signal's number to make an exit code.
const signalCodeBase = 128

// exitOf returns nil for a program that exited with 0.
func exitOf(status syscall.WaitStatus) *Exit {
	if status.Signaled() {
		return &Exit{Code: signalCodeBase + int(status.Signal()), Signal: status.Signal().String()}
	}
	if status.ExitStatus() != 0 {
		return &Exit{Code: status.ExitStatus()}
	}
	return nil
}

// ErrStart marks a program that could not be started.
var ErrStart = errors.New("cannot start")

// SuperviseCommand is the argument with which the program must call Supervise.
const SuperviseCommand = "__supervise"
