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
