package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"
)

// note describes a process that is about to be killed. One that is ending already has no command line.
func (l *Leftovers) note(pid int) {
	const mostNoted, longestCommand = 100, 4096
	command, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	command = bytes.TrimRight(command[:min(len(command), longestCommand)], "\x00")
	if len(command) > 0 && len(l.Killed) < mostNoted {
		l.Killed = append(l.Killed, Leftover{Argv: strings.Split(string(command), "\x00"), CPU: cpuOf(pid)})
	}
}

// cpuOf returns the processor time of a process and of the children that it has waited for.
func cpuOf(pid int) time.Duration {
	const firstTime, times, tick = 11, 4, 10 * time.Millisecond
	fields := statOf(pid)
	if len(fields) < firstTime+times {
		return 0
	}
	var total time.Duration
	for _, field := range fields[firstTime : firstTime+times] {
		ticks, _ := strconv.Atoi(string(field))
		total += time.Duration(ticks) * tick
	}
	return total
}
