package process

import (
	"os/exec"
	"syscall"

	"github.com/sweep/sweep/internal/pick"
)

func (k *Keeper) prepare(command *exec.Cmd) (end func(force bool)) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: !k.Foreground}
	return func(force bool) {
		target := -command.Process.Pid
		if k.Foreground {
			target = -target
		}
		_ = syscall.Kill(target, pick.If(force, syscall.SIGKILL, syscall.SIGTERM)) // it may just have ended
	}
}

func (k *Keeper) sweepUp(command *exec.Cmd) {
	if !k.Foreground {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // usually none is left
	}
}

func exitOf(failure *exec.ExitError) *Exit {
	if status := failure.Sys().(syscall.WaitStatus); status.Signaled() {
		return &Exit{128 + int(status.Signal()), status.Signal().String()}
	}
	return &Exit{Code: failure.ExitCode()}
}
