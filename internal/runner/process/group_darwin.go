package process

import (
	"os/exec"
	"syscall"
)

// setGroup gives a program a process group of its own, unless it runs in the foreground.
func (k *Keeper) setGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: !k.Foreground}
}

func (k *Keeper) tell(pid int, how Stop) {
	k.signal(pid, how.signal())
}

func (k *Keeper) kill(pid int) {
	k.signal(pid, syscall.SIGKILL)
}

// killLeftovers kills what is left of the group of a program that has ended.
func (k *Keeper) killLeftovers(pid int) {
	if !k.Foreground {
		k.kill(pid)
	}
}

func (k *Keeper) signal(pid int, signal syscall.Signal) {
	target := -pid // the whole group
	if k.Foreground {
		target = pid
	}
	_ = syscall.Kill(target, signal) // it may just have ended
}
