// Package process runs programs so that neither they nor their children outlive the caller.
package process

import (
	"errors"
	"fmt"
	"os"
	"time"
)

// A Command is one program to run. Its streams are files, so that the program writes to them directly.
type Command struct {
	Argv []string
	Dir  string
	Env  []string // added to the caller's own

	Stdin, Stdout, Stderr *os.File `json:"-"`
}

// A Stop says how to end a program early.
type Stop struct {
	Silent bool          // it has been told already, by the terminal
	Grace  time.Duration // before it is killed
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

// ErrStart marks a program that could not be started.
var ErrStart = errors.New("cannot start")

// SuperviseCommand is the argument with which the program must call Supervise.
const SuperviseCommand = "__supervise"
