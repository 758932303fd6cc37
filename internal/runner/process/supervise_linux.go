package process

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A supervisor is the other end of a Keeper.
type supervisor struct {
	line  *net.UnixConn
	files []*os.File // that came with the latest request

	mutex   sync.Mutex
	target  int // the program's process, or minus its group; 0 between programs
	started int // programs so far
}

// Supervise serves the Keeper on standard input, and returns when that is gone.
func Supervise() error {
	runtime.LockOSThread() // a child's death signal is tied to the thread that started it
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	line, err := net.FileConn(os.Stdin)
	if err = errors.Join(err, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return err
	}
	s := &supervisor{line: line.(*net.UnixConn)}
	requests, replies := json.NewDecoder(s), json.NewEncoder(line)
	var waiting sync.WaitGroup
	defer waiting.Wait()
	for {
		var r request
		if requests.Decode(&r) != nil {
			s.stop(Stop{Silent: true})
			return nil
		}
		if r.Command == nil {
			s.stop(r.Stop)
		} else if pid, err := s.start(r); err != nil {
			_ = replies.Encode(reply{StartError: err.Error()}) // if the Keeper is gone, the next read says so
		} else {
			waiting.Go(func() { _ = replies.Encode(reply{Exit: s.wait(pid)}) })
		}
	}
}

// Read reads the requests' text, and keeps the files that come with it.
func (s *supervisor) Read(text []byte) (int, error) {
	control := make([]byte, syscall.CmsgSpace(3*4))
	n, controlLength, _, _, err := s.line.ReadMsgUnix(text, control)
	messages, _ := syscall.ParseSocketControlMessage(control[:controlLength])
	for _, message := range messages {
		descriptors, _ := syscall.ParseUnixRights(&message)
		for _, descriptor := range descriptors {
			s.files = append(s.files, os.NewFile(uintptr(descriptor), "stream"))
		}
	}
	return max(n, 0), err
}

func (s *supervisor) start(r request) (int, error) {
	defer func() {
		for _, file := range s.files {
			_ = file.Close()
		}
		s.files = nil
	}()
	if len(s.files) != 3 {
		return 0, errors.New("too many open files")
	}
	command := exec.Command(r.Command.Argv[0], r.Command.Argv[1:]...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = r.Command.Dir, s.files[0], s.files[1], s.files[2]
	command.Env, command.SysProcAttr = append(command.Environ(), r.Command.Env...), &syscall.SysProcAttr{Setpgid: !r.Foreground, Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		return 0, cmp.Or(errors.Unwrap(err), err)
	}
	pid := command.Process.Pid
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.target, s.started = -pid, s.started+1; r.Foreground {
		s.target = pid
	}
	return pid, command.Process.Release()
}

func (s *supervisor) stop(how Stop) {
	s.mutex.Lock()
	program := s.started
	s.mutex.Unlock()
	send := func(signal syscall.Signal) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.target != 0 && s.started == program {
			_ = syscall.Kill(s.target, signal) // it may just have ended
		}
	}
	if !how.Silent {
		send(syscall.SIGTERM)
	}
	time.AfterFunc(how.Grace, func() { send(syscall.SIGKILL) })
}

// wait reaps children until the program ends, and then kills those that it left behind.
func (s *supervisor) wait(pid int) *Exit {
	var status, ignored syscall.WaitStatus
	for {
		if ended, err := syscall.Wait4(-1, &status, 0, nil); ended == pid || err != nil && !errors.Is(err, syscall.EINTR) {
			break
		}
	}
	s.mutex.Lock()
	s.target = 0
	s.mutex.Unlock()
	// Each death hands us the next generation. One that we may not kill, such as sudo, is given up on.
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); {
		ended, err := syscall.Wait4(-1, &ignored, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			break
		}
		if ended == 0 {
			killChildren()
			time.Sleep(time.Millisecond)
		}
	}
	switch {
	case status.Signaled():
		return &Exit{128 + int(status.Signal()), status.Signal().String()}
	case status.ExitStatus() != 0:
		return &Exit{Code: status.ExitStatus()}
	}
	return nil
}

func killChildren() {
	self := strconv.Itoa(os.Getpid())
	all, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range all {
		stat, _ := os.ReadFile(path)
		// After the name in brackets come the state and the parent.
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
