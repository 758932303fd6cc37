package process

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"syscall"
	"time"
)

// A child is a program that the supervisor has started.
type child struct {
	pid      int
	hasGroup bool // a process group of its own
	input    os.FileInfo
	timeout  time.Duration

	mutex     sync.Mutex
	running   bool // afterwards its pid may be another process's
	timedOut  bool
	graceOver bool
}

// startChild starts the request's program with the given streams, and closes our copies of them.
func startChild(r request, streams []*os.File) (*child, error) {
	for _, stream := range streams {
		defer stream.Close()
	}
	if len(streams) != streamCount { // the kernel drops the files that we have no room for
		return nil, errors.New("too many open files")
	}
	c := *r.Command
	c.Stdin = streams[0]
	c.Stdout = streams[1]
	c.Stderr = streams[2]
	command := c.toExec()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: !r.Foreground, Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // the Keeper adds the program's name
	}
	input, _ := c.Stdin.Stat() // nil is the same as no other file
	started := &child{
		pid:      command.Process.Pid,
		hasGroup: !r.Foreground,
		input:    input,
		timeout:  c.Timeout,
		running:  true,
	}
	return started, command.Process.Release() // wait reaps it along with the orphans
}

func (c *child) stop(how Stop) {
	if !how.Silent {
		c.signal(how.signal())
	}
	if !how.Spare {
		time.AfterFunc(how.Grace, c.kill)
	}
}

func (c *child) kill() {
	c.signal(syscall.SIGKILL)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.graceOver = true
}

func (c *child) isGraceOver() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.graceOver
}

// expire stops a program whose time is up. The supervisor keeps that time, since the Keeper may be suspended.
func (c *child) expire() {
	c.mutex.Lock()
	c.timedOut = c.running
	c.mutex.Unlock()
	c.stop(PoliteStop)
}

func (c *child) signal(signal syscall.Signal) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.running {
		signalProgram(c.pid, c.hasGroup, signal)
	}
}

// wait returns once the program has ended, and what it left behind is gone.
func (c *child) wait() reply {
	if c.timeout > 0 {
		defer time.AfterFunc(c.timeout, c.expire).Stop()
	}
	status, cpu := reapUntil(c.pid)
	c.mutex.Lock()
	c.running = false
	answer := reply{Exit: exitOf(status), TimedOut: c.timedOut, Leftovers: Leftovers{ProgramCPU: cpu}}
	c.mutex.Unlock()
	ended := time.Now()
	killOrphans(func(pid int) bool {
		spared := c.spares(pid, time.Since(ended))
		if !spared {
			answer.Leftovers.note(pid)
		}
		return spared
	})
	return answer
}

const (
	// settleTime lets a process that has only just been forked connect its streams.
	settleTime = 100 * time.Millisecond
	// filterTime is how long the filters of a program's output have to pass on the rest.
	filterTime = 10 * time.Second
)

// spares reports whether an orphan may go on for now. One that reads from a pipe, as tee does, ends by itself once
// all that write to the pipe are gone.
func (c *child) spares(pid int, sinceEnd time.Duration) bool {
	if c.isGraceOver() || sinceEnd > filterTime {
		return false
	}
	if sinceEnd < settleTime {
		return true
	}
	input, err := inputOf(pid)
	return err == nil && input.Mode()&os.ModeNamedPipe != 0 && !os.SameFile(input, c.input)
}
