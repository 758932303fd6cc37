package process

import (
	"bytes"
	"os"
	"strings"
)

// note describes a process that is about to be killed. One that is ending already has no command line.
func (l *Leftovers) note(pid int) {
	const (
		mostNoted      = 100
		longestCommand = 4096 // bytes
	)
	command, _ := os.ReadFile(procFile(pid, "cmdline"))
	command = bytes.TrimRight(command[:min(len(command), longestCommand)], "\x00")
	if len(command) > 0 && len(l.Killed) < mostNoted {
		l.Killed = append(l.Killed, Leftover{Argv: strings.Split(string(command), "\x00"), CPU: cpuOf(pid)})
	}
}
