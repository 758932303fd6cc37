package process

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"
)

// anyChild makes Wait4 wait for any child, adopted ones included.
const anyChild = -1

// reapUntil reaps children until the given one ends, and returns its status and processor time.
func reapUntil(pid int) (syscall.WaitStatus, time.Duration) {
	for {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		ended, err := syscall.Wait4(anyChild, &status, 0, &usage)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if ended == pid || err != nil {
			return status, time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
}

// orphanTimeout is when killOrphans gives up on a process that it may not kill, such as sudo.
const orphanTimeout = filterTime + 10*time.Second

// killOrphans kills and reaps children until there are none. Each death makes us the parent of the next generation.
// It waits for those that are spared.
func killOrphans(isSpared func(pid int) bool) {
	deadline := time.Now().Add(orphanTimeout)
	for time.Now().Before(deadline) {
		ended, err := syscall.Wait4(anyChild, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if ended == 0 { // all that are left still run
			killChildren(isSpared)
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func killChildren(isSpared func(pid int) bool) {
	self := os.Getpid()
	entries, _ := os.ReadDir("/proc") // without it, killOrphans gives up in time
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && parentOf(pid) == self && !isSpared(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
		}
	}
}
