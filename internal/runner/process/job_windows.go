package process

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A jobObject holds processes and all that they start. Windows kills them when its handle is closed, which the death
// of our own process does too.
type jobObject struct{ handle windows.Handle }

func newJobObject() (jobObject, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return jobObject{}, fmt.Errorf("cannot make a job object: %w", err)
	}
	job := jobObject{handle: handle}
	limits := &windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinner runtime.Pinner // the call takes the address as a number
	pinner.Pin(limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return jobObject{}, errors.Join(fmt.Errorf("cannot set up a job object: %w", err), job.close())
	}
	return job, nil
}

func (j jobObject) add(process windows.Handle) error {
	return windows.AssignProcessToJobObject(j.handle, process)
}

// resumeProcess stands in for ResumeThread, since package exec keeps no handle of the program's thread.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// addAndResume takes in a process that was started suspended, and lets it run.
func (j jobObject) addAndResume(pid uint32) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, pid)
	if err != nil {
		return err
	}
	defer windows.Close(process)
	if err := j.add(process); err != nil {
		return fmt.Errorf("cannot put it into a job object: %w", err)
	}
	status, _, _ := resumeProcess.Call(uintptr(process))
	if windows.NTStatus(status) != windows.STATUS_SUCCESS {
		return windows.NTStatus(status)
	}
	return nil
}

// terminate gives each process the exit code that a killed one has on Unix.
func (j jobObject) terminate() {
	_ = windows.TerminateJobObject(j.handle, signalCodeBase+uint32(syscall.SIGKILL)) // closing the job kills them too
}

// jobAccounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, which package windows lacks.
type jobAccounting struct {
	_               [4]int64 // processor times
	_               uint32   // page faults
	_               uint32   // processes ever
	activeProcesses uint32
	_               uint32 // processes that broke a limit
}

func (j jobObject) hasProcesses() bool {
	accounting := &jobAccounting{}
	var pinner runtime.Pinner
	pinner.Pin(accounting)
	defer pinner.Unpin()
	err := windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(accounting)), uint32(unsafe.Sizeof(*accounting)), nil)
	return err == nil && accounting.activeProcesses > 0
}

func (j jobObject) close() error { return windows.CloseHandle(j.handle) }
