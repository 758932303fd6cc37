//go:build unix

package process

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

// A family is a program and its descendants, as far as process groups can tell.
type family struct {
	pid int
	// hasGroup is false in the foreground, where the group is also ours and only the program itself can be ended.
	hasGroup bool
	// otherGroups are those that its descendants had made when it was told to end, as torchrun's workers do.
	otherGroups map[int]bool
	watchdog    *watchdog
}

func startFamily(command *exec.Cmd, foreground bool) (*family, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: !foreground}
	if err := command.Start(); err != nil {
		return nil, err
	}
	f := &family{pid: command.Process.Pid, hasGroup: !foreground, otherGroups: map[int]bool{}}
	var err error
	f.watchdog, err = startWatchdog(f.pid, f.hasGroup)
	if err != nil {
		f.kill()
		return nil, errors.Join(err, command.Wait())
	}
	return f, nil
}

func (f *family) tell(how Stop) {
	if !how.Spare {
		f.noteGroups() // now, since nothing leads to a descendant once its parent has ended
	}
	if !how.Silent {
		signalProgram(f.pid, f.hasGroup, how.signal())
	}
}

// kill is for a program that still runs.
func (f *family) kill() {
	f.noteGroups()
	signalProgram(f.pid, f.hasGroup, syscall.SIGKILL)
}

// isAlive reports whether anything is left of the group of a program that has ended.
func (f *family) isAlive() bool { return f.hasGroup && syscall.Kill(-f.pid, 0) == nil }

// close kills what a program that has ended left behind.
func (f *family) close() {
	defer f.watchdog.dismiss()
	if f.isAlive() {
		_ = syscall.Kill(-f.pid, syscall.SIGKILL) // it may just have ended
	}
	for group := range f.otherGroups {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

// noteGroups finds the descendants that lead a process group.
func (f *family) noteGroups() {
	children := listChildren()
	waiting := []int{f.pid}
	for len(waiting) > 0 {
		parent := waiting[0]
		waiting = waiting[1:]
		for _, child := range children[parent] {
			waiting = append(waiting, child.pid)
			if child.group == child.pid {
				f.otherGroups[child.group] = true
			}
		}
		delete(children, parent) // ids are reused, so a list that took time to make may hold a cycle
	}
}

type listedProcess struct{ pid, group int }

// listChildren returns all processes by their parent. It asks ps, which answers alike on every Unix.
func listChildren() map[int][]listedProcess {
	// Without it, only the program's own group is ended.
	listing, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=").Output()
	children := map[int][]listedProcess{}
	for line := range strings.Lines(string(listing)) {
		var child listedProcess
		var parent int
		if _, err := fmt.Sscan(line, &child.pid, &parent, &child.group); err == nil {
			children[parent] = append(children[parent], child)
		}
	}
	return children
}
