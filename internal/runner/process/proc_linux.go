package process

import (
	"bytes"
	"os"
	"strconv"
	"time"
)

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// inputOf describes a process's standard input.
func inputOf(pid int) (os.FileInfo, error) { return os.Stat(procFile(pid, "fd/0")) }

// These index the result of statOf. The times are the user and system time of the process, and then of its children.
const (
	parentField   = 1
	firstCPUField = 11
	lastCPUField  = 14
)

// statOf returns the fields of a process's status from its state on, or none if it is gone.
func statOf(pid int) [][]byte {
	stat, _ := os.ReadFile(procFile(pid, "stat"))
	// The file reads "PID (NAME) STATE PARENT ...", and the name may hold spaces and brackets.
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.Fields(afterName)
}

// parentOf returns 0 for a process that is gone.
func parentOf(pid int) int {
	fields := statOf(pid)
	if len(fields) <= parentField {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[parentField]))
	return parent
}

// cpuOf returns the processor time of a process and of the children that it has waited for.
func cpuOf(pid int) time.Duration {
	const tick = 10 * time.Millisecond
	fields := statOf(pid)
	if len(fields) <= lastCPUField {
		return 0
	}
	var total time.Duration
	for _, field := range fields[firstCPUField : lastCPUField+1] {
		ticks, _ := strconv.Atoi(string(field))
		total += time.Duration(ticks) * tick
	}
	return total
}
