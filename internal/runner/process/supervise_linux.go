package process

import (
	"encoding/json"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Supervise serves the Keeper on standard input, and returns when that is gone.
func Supervise() error {
	runtime.LockOSThread() // a child's death signal is tied to the thread that started it
	// The supervisor must outlive the program, so it catches the signals that are meant for that.
	heard := listen()
	// As a subreaper it becomes the parent of its descendants' orphans.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	socket, err := socketOf(os.Stdin)
	if err != nil {
		return err
	}
	serve(&requestReader{socket: socket}, json.NewEncoder(socket), heard)
	return nil
}

// serve ignores a failure to reply: it means that the Keeper is gone, which the next read shows.
func serve(reader *requestReader, replies *json.Encoder, heard *groupSignals) {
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
			how := r.Stop
			how.Silent = how.Silent || !latest.hasGroup && heard.take(how.signal())
			latest.stop(how)
			continue
		}
		started, err := startChild(r, reader.takeFiles())
		if err != nil {
			_ = replies.Encode(reply{StartError: err.Error()})
			continue
		}
		latest = started
		waiting.Go(func() { _ = replies.Encode(started.wait()) })
	}
}

// groupSignals holds when each signal last reached the supervisor. One that does was sent to its whole process group,
// as a terminal sends Ctrl-C, so a program in that group has it already.
type groupSignals struct{ times sync.Map }

func listen() *groupSignals {
	heard := &groupSignals{}
	caught := make(chan os.Signal, len(Signals))
	Catch(caught, Signals...)
	go func() {
		for signal := range caught {
			heard.times.Store(signal, time.Now())
		}
	}()
	return heard
}

// take reports whether the signal has just reached the group, and forgets it.
func (g *groupSignals) take(signal syscall.Signal) bool {
	const delivery = 50 * time.Millisecond // the Keeper may have been quicker to hear of it
	time.Sleep(delivery)
	when, heard := g.times.LoadAndDelete(signal)
	return heard && time.Since(when.(time.Time)) < time.Second
}
