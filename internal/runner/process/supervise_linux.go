package process

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Supervise serves the Keeper on standard input, and returns when that is gone.
func Supervise() error {
	runtime.LockOSThread() // a child's death signal is tied to the thread that started it
	// The supervisor must outlive the program. It catches these signals, since a child would inherit ignoring them.
	// One that is ignored already, as under nohup, stays so for that very reason.
	for _, caught := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(caught) {
			signal.Notify(make(chan os.Signal, 1), caught)
		}
	}
	// As a subreaper it becomes the parent of its descendants' orphans.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	socket, err := socketOf(os.Stdin)
	if err != nil {
		return err
	}
	serve(&requestReader{socket: socket}, json.NewEncoder(socket))
	return nil
}

// serve ignores a failure to reply: it means that the Keeper is gone, which the next read shows.
func serve(reader *requestReader, replies *json.Encoder) {
	requests := json.NewDecoder(reader)
	latest := &child{} // before the first program, one that has ended
	var waiting sync.WaitGroup
	defer waiting.Wait()
	for {
		var r request
		if err := requests.Decode(&r); err != nil {
			latest.stop(Stop{Silent: true}) // which kills it at once
			return
		}
		if r.Command == nil {
			latest.stop(r.Stop)
			continue
		}
		started, err := startChild(r, reader.takeFiles())
		if err != nil {
			_ = replies.Encode(reply{StartError: err.Error()})
			continue
		}
		latest = started
		waiting.Go(func() { _ = replies.Encode(reply{Exit: started.wait()}) })
	}
}

// A child is a program that the supervisor has started.
type child struct {
	pid      int
	hasGroup bool // a process group of its own

	mutex   sync.Mutex
	running bool // afterwards its pid may be another process's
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
	started := &child{pid: command.Process.Pid, hasGroup: !r.Foreground, running: true}
	return started, command.Process.Release() // wait reaps it along with the orphans
}

func (c *child) stop(how Stop) {
	if !how.Silent {
		c.signal(how.signal())
	}
	if !how.Spare {
		time.AfterFunc(how.Grace, func() { c.signal(syscall.SIGKILL) })
	}
}

func (c *child) signal(signal syscall.Signal) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.running {
		return
	}
	target := c.pid
	if c.hasGroup {
		target = -c.pid
	}
	_ = syscall.Kill(target, signal) // it may just have ended
}

// wait returns once the program has ended, and what it left behind has been killed.
func (c *child) wait() *Exit {
	status := reapUntil(c.pid)
	c.mutex.Lock()
	c.running = false
	c.mutex.Unlock()
	killOrphans()
	return exitOf(status)
}
