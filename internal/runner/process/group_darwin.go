package process

import (
	"os/exec"
	"syscall"
	"time"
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

// filterTime is how long the rest of a group has to pass on the output of a program that has ended.
const filterTime = 400 * time.Millisecond

// killLeftovers kills what is left of the group of a program that has ended.
func (k *Keeper) killLeftovers(pid int) {
	if k.Foreground {
		return
	}
	deadline := time.Now().Add(filterTime)
	for syscall.Kill(-pid, 0) == nil && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	k.kill(pid)
}

func (k *Keeper) signal(pid int, signal syscall.Signal) {
	target := -pid // the whole group
	if k.Foreground {
		target = pid
	}
	_ = syscall.Kill(target, signal) // it may just have ended
}
