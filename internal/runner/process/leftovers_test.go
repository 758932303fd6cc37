//go:build unix

package process

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
)

// A test here that fails may hang, since the processes that it leaves would never end.

// escape starts a command in a session of its own, and returns once it is there. Perl does it, as macOS has no setsid.
const escape = `escape() { perl -MPOSIX -e 'pipe R, W; if (fork) { close W; <R> } else { setsid; exec @ARGV }' "$@"; }
`

// runPiped runs a program as a sweep does, with a Pipe for its output.
func runPiped(t *testing.T, k keeper, c Command, output io.Writer) error {
	testkit.Need(t, "perl", "-MPOSIX", "-e", "1")
	input, err := os.Open(os.DevNull)
	check(t, err)
	defer input.Close()
	pipe, err := NewPipe(output)
	check(t, err)
	defer pipe.Drain()
	c.Stdin = input
	c.Stdout = pipe.End
	c.Stderr = pipe.End
	return k.Run(c, nil)
}

// untilUnread writes an empty line now and then, and so ends when nobody reads its output any more.
const untilUnread = `sh -c 'while echo; do sleep 0.05; done'`

func TestALeftoverDoesNotHoldUpARun(t *testing.T) {
	leftovers := []string{untilUnread + " &", "escape " + untilUnread, "escape yes ''"}
	for _, foreground := range []bool{false, true} {
		forEachKeeper(t, foreground, func(t *testing.T, k keeper) {
			for _, leftover := range leftovers {
				var output bytes.Buffer
				check(t, runPiped(t, k, shell(escape+leftover+"\necho loss=1"), &output))
				if got := strings.TrimSpace(output.String()); got != "loss=1" {
					t.Errorf("with %s the output is %.200q", leftover, got)
				}
			}
		})
	}
}

func TestALeftoverDoesNotDefeatTheTimeout(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		c := shell(escape + "escape " + untilUnread + "; sleep 9999")
		c.Timeout = 300 * time.Millisecond
		if err := runPiped(t, k, c, &bytes.Buffer{}); !errors.Is(err, ErrTimeout) {
			t.Errorf("got %v", err)
		}
	})
}

// The output ends only once all who hold it are gone.
func TestAProgramsGroupEndsWithIt(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		start(t, k, shell("sleep 9999 & echo done")).expect("done\n", Exit{})
	})
}

func TestAStopEndsWorkersInSessionsOfTheirOwn(t *testing.T) {
	testkit.Need(t, "/bin/ps", "-A")
	const worker = `perl -MPOSIX -e 'setsid; $| = 1; print "ready\n"; sleep 9999'`
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		p := start(t, k, shell("("+worker+"; true) & wait"))
		p.readLine()
		p.stop <- Stop{Grace: time.Hour}
		p.expect("", terminated)
	})
}

func TestASecondStopDoesNotExtendTheGrace(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		p := start(t, k, shell("trap '' TERM; echo ready; read line"))
		p.readLine()
		p.stop <- Stop{Grace: 300 * time.Millisecond}
		select {
		case p.stop <- Stop{Grace: time.Hour}:
		case err := <-p.done:
			p.done <- err
		}
		p.expect("", killed)
	})
}

// A heldWriter takes nothing until it is released, like a pager that waits for a key.
type heldWriter struct {
	text     []byte
	released chan struct{}
}

func (w *heldWriter) Write(text []byte) (int, error) {
	<-w.released
	w.text = append(w.text, text...)
	return len(text), nil
}

func TestDrainLosesNothingToASlowWriter(t *testing.T) {
	output := &heldWriter{released: make(chan struct{})}
	pipe, err := NewPipe(output)
	check(t, err)
	leftover, err := syscall.Dup(int(pipe.End.Fd()))
	check(t, err)
	defer syscall.Close(leftover)

	const line = "loss=1\n"
	const lines = 1000
	for range lines {
		_, err := pipe.End.WriteString(line)
		check(t, err)
	}
	time.AfterFunc(100*time.Millisecond, func() { close(output.released) })
	pipe.Drain()
	if string(output.text) != strings.Repeat(line, lines) {
		t.Errorf("got %d bytes, want %d", len(output.text), lines*len(line))
	}
}
