//go:build unix

package process

import (
	"os"
	"syscall"
)

// Signals are those that people and batch systems send to a program.
var Signals = []os.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2,
}

// signalProgram sends a signal to a program, and to the rest of its process group if it has one of its own.
func signalProgram(pid int, hasGroup bool, signal syscall.Signal) {
	target := pid
	// These two kill whatever does not handle them, such as the program's data loaders.
	isForProgramAlone := signal == syscall.SIGUSR1 || signal == syscall.SIGUSR2
	if hasGroup && !isForProgramAlone {
		target = -pid
	}
	_ = syscall.Kill(target, signal) // it may just have ended
}
