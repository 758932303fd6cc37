package process

import (
	"os/exec"
	"strconv"
)

// prepare returns a function that ends the program's whole tree. A console program cannot be asked politely.
func (k *Keeper) prepare(command *exec.Cmd) (end func(force bool)) {
	return func(bool) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run() // it may just have ended
	}
}

func (k *Keeper) sweepUp(*exec.Cmd) {}

func exitOf(failure *exec.ExitError) *Exit { return &Exit{Code: failure.ExitCode()} }
