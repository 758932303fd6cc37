package slurm

import (
	"os"
	"syscall"
)

// No job runs on Windows, which lacks these signals.

const sigcont = syscall.Signal(-1)

var warningSignals = []os.Signal{os.Interrupt}
