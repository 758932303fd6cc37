package process

import (
	"errors"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// A family is a program and all its descendants, which a job object holds.
type family struct {
	job jobObject
	pid uint32
	// hasGroup is false in the foreground, where the console's Ctrl-C reaches the program too.
	hasGroup bool
}

func startFamily(command *exec.Cmd, foreground bool) (*family, error) {
	encloseSelf()
	job, err := newJobObject()
	if err != nil {
		return nil, err
	}
	// It starts suspended, so that it has no child before it is in the job.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
	if !foreground {
		command.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
	}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, job.close())
	}
	f := &family{job: job, pid: uint32(command.Process.Pid), hasGroup: !foreground}
	if err := job.addAndResume(f.pid); err != nil {
		_ = command.Process.Kill()
		_ = command.Wait() // which only says that it was killed
		return nil, errors.Join(err, job.close())
	}
	return f, nil
}

// encloseSelf puts this process into a job that lasts as long as it does. A program is in that one from birth, so it
// dies with us even in the moment before it has its own. A failure leaves only that moment uncovered.
var encloseSelf = sync.OnceFunc(func() {
	if job, err := newJobObject(); err == nil {
		_ = job.add(windows.CurrentProcess())
	}
})

// tell sends Ctrl-Break, the only signal that Windows can aim at one group. Where there is no console to carry it,
// waiting would gain nothing.
func (f *family) tell(how Stop) {
	if how.Spare || how.Silent {
		return
	}
	if !f.hasGroup || windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, f.pid) != nil {
		f.kill()
	}
}

func (f *family) kill() { f.job.terminate() }

func (f *family) isAlive() bool { return f.job.hasProcesses() }

// dyingTime is how long close waits for killed processes, which a driver may hold up.
const dyingTime = 10 * time.Second

// close kills what is left, and waits for that: a file cannot be moved while a process has it open.
func (f *family) close() {
	f.kill()
	waitWhile(f.isAlive, dyingTime)
	_ = f.job.close() // it fails only for a handle that is not open
}
