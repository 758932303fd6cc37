//go:build unix

package process

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary be the supervisor, as the real one is.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == SuperviseCommand {
		if err := Supervise(); err != nil {
			os.Exit(1)
		}
		return
	}
	// Under the race detector each supervisor would otherwise sleep for a second before it exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newKeeper(t *testing.T) *Keeper {
	k := &Keeper{}
	t.Cleanup(func() { check(t, k.Close()) })
	return k
}

// A keeper is the Keeper of Linux, or that of macOS.
type keeper interface {
	Run(c Command, stop <-chan Stop) error
}

// forEachKeeper runs a test of what both do alike.
func forEachKeeper(t *testing.T, foreground bool, test func(t *testing.T, k keeper)) {
	t.Run("native", func(t *testing.T) {
		k := newKeeper(t)
		k.Foreground = foreground
		test(t, k)
	})
	t.Run("direct", func(t *testing.T) { test(t, &directKeeper{Foreground: foreground}) })
}

func shell(script string, args ...string) Command {
	return Command{Argv: append([]string{"sh", "-c", script}, args...)}
}

// A running program has pipes for its input and output.
type running struct {
	t      *testing.T
	input  *os.File
	output *bufio.Reader
	stop   chan Stop
	done   chan error
}

func start(t *testing.T, k keeper, c Command) *running {
	stdin, input, err := os.Pipe()
	check(t, err)
	output, stdout, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(input.Close(), output.Close())) })
	c.Stdin = stdin
	c.Stdout = stdout
	c.Stderr = stdout

	p := &running{t: t, input: input, output: bufio.NewReader(output), stop: make(chan Stop), done: make(chan error, 1)}
	go func() {
		defer stdin.Close()
		defer stdout.Close()
		p.done <- k.Run(c, p.stop)
	}()
	return p
}

func (p *running) readLine() string {
	p.t.Helper()
	line, err := p.output.ReadString('\n')
	check(p.t, err)
	return strings.TrimSpace(line)
}

func (p *running) readNumber() int {
	p.t.Helper()
	n, err := strconv.Atoi(p.readLine())
	check(p.t, err)
	return n
}

func (p *running) writeLine(line string) {
	_, err := p.input.WriteString(line + "\n")
	check(p.t, err)
}

// finish returns the rest of the output, which ends only when no process has it open, and the error of Run.
func (p *running) finish() (string, error) {
	rest, err := io.ReadAll(p.output)
	check(p.t, err)
	return string(rest), <-p.done
}

// expect checks the rest of the output and the exit. The zero Exit stands for success.
func (p *running) expect(wantOutput string, want Exit) {
	p.t.Helper()
	output, err := p.finish()
	var got Exit
	if exit, ok := errors.AsType[*Exit](err); ok {
		got = *exit
	} else {
		check(p.t, err)
	}
	if output != wantOutput || got != want {
		p.t.Errorf("got %.200q and %+v, want %.200q and %+v", output, got, wantOutput, want)
	}
}

var (
	killed     = Exit{Code: 137, Signal: "killed"}
	terminated = Exit{Code: 143, Signal: "terminated"}
)

func TestAProgramGetsItsArgumentsFolderEnvironmentAndStreams(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		t.Setenv("INHERITED", "a")
		t.Setenv("REPLACED", "old")
		folder, err := filepath.EvalSymlinks(t.TempDir())
		check(t, err)
		const argument = `$(odd) "é" '`
		c := shell(`read line; echo "$0|$(pwd -P)|$INHERITED|$REPLACED|$line"; echo error >&2`, argument)
		c.Dir = folder
		c.Env = []string{"REPLACED=new"}

		p := start(t, k, c)
		p.writeLine("input")
		p.expect(argument+"|"+folder+"|a|new|input\nerror\n", Exit{})
	})
}

func TestACommandLargerThanASocketsBuffer(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		word := strings.Repeat("a", 100_000)
		c := shell(`printf %s "$@"`, "sh", word, word, word, word)
		start(t, k, c).expect(strings.Repeat(word, 4), Exit{})
	})
}

func TestOneKeeperReportsEachEnd(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		start(t, k, shell("exit 3")).expect("", Exit{Code: 3})
		start(t, k, shell("kill -KILL $$")).expect("", killed)
		missing := []Command{{Argv: []string{"./no such program"}}, {Argv: []string{"sh"}, Dir: "no such folder"}}
		for _, c := range missing {
			_, err := start(t, k, c).finish()
			if !errors.Is(err, ErrStart) || !strings.HasPrefix(err.Error(), "cannot start "+c.Argv[0]+": ") {
				t.Errorf("%v gave %v", c.Argv, err)
			}
		}
		start(t, k, shell("true")).expect("", Exit{})
	})
}

func TestStop(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		// A shell may put off a trap while it blocks, so this one keeps busy.
		const idle = "echo ready; while :; do :; done"
		for _, test := range []struct {
			script string
			stop   Stop
			output string
			exit   Exit
		}{
			{script: idle, stop: Stop{Grace: time.Hour}, exit: terminated},
			{script: "trap 'echo saved; exit 0' TERM; " + idle, stop: Stop{Grace: time.Hour}, output: "saved\n"},
			{script: "trap '' TERM; " + idle, stop: Stop{Grace: time.Millisecond}, exit: killed},
			{script: "trap 'echo told' TERM; " + idle, stop: Stop{Silent: true, Grace: time.Millisecond}, exit: killed},
		} {
			p := start(t, k, shell(test.script))
			p.readLine()
			p.stop <- test.stop
			p.expect(test.output, test.exit)
		}
	})
}

func TestAnEarlierStopSparesTheNextProgram(t *testing.T) {
	forEachKeeper(t, false, func(t *testing.T, k keeper) {
		const grace = 100 * time.Millisecond
		first := start(t, k, shell("echo ready; read line"))
		first.readLine()
		first.stop <- Stop{Grace: grace}
		if _, err := first.finish(); err == nil {
			t.Error("the first program was not stopped")
		}
		start(t, k, shell("sleep 0.3; echo alive")).expect("alive\n", Exit{})
	})
}

func TestOnlyAForegroundProgramSharesOurGroup(t *testing.T) {
	for _, foreground := range []bool{false, true} {
		forEachKeeper(t, foreground, func(t *testing.T, k keeper) {
			p := start(t, k, shell("echo $$; read line"))
			group, err := syscall.Getpgid(p.readNumber())
			check(t, err)
			if shared := group == syscall.Getpgrp(); shared != foreground {
				t.Errorf("in the foreground: %v; shares our group: %v", foreground, shared)
			}
			p.stop <- Stop{Grace: time.Hour}
			p.expect("", terminated)
		})
	}
}
