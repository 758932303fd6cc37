//go:build unix

package slurm

import (
	"os"
	"syscall"
)

const sigcont = syscall.SIGCONT

// warningSignals are those that a user may choose with --signal, apart from SIGTERM, which ends the job.
var warningSignals = []os.Signal{
	syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGALRM, syscall.SIGXCPU,
}
