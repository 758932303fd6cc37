//go:build unix

package process

import (
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// A watchdog kills a program if this process dies first. It is a shell that waits on a pipe, which the system closes
// however we end.
type watchdog struct {
	shell *exec.Cmd
	pipe  io.WriteCloser
}

func startWatchdog(pid int, wholeGroup bool) (*watchdog, error) {
	if wholeGroup {
		pid = -pid
	}
	shell := exec.Command("/bin/sh", "-c", `read -r line || kill -s KILL -- "$1"`, "sweep-watchdog", strconv.Itoa(pid))
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's signals
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{shell: shell, pipe: pipe}, shell.Start()
}

// dismiss lets the shell end without killing anything. If it is gone already, that is as good.
func (w *watchdog) dismiss() {
	_, _ = io.WriteString(w.pipe, "\n")
	_ = w.shell.Wait()
}
