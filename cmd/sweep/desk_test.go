package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
)

// A desk is a folder in which a test runs the binary.
type desk struct {
	*testkit.Lab
	folder string
	env    []string
}

// newDesk takes the name and the text of each file that is to be there.
func newDesk(t *testing.T, namesAndTexts ...string) *desk {
	d := &desk{Lab: testkit.NewLab(t)}
	d.folder = filepath.Dir(d.Path)
	for i := 0; i < len(namesAndTexts); i += 2 {
		d.write(namesAndTexts[i], namesAndTexts[i+1])
	}
	return d
}

func (d *desk) write(name, text string) {
	testkit.Check(d, os.WriteFile(filepath.Join(d.folder, name), []byte(text), 0o666))
}

// read returns "" for a file that does not exist.
func (d *desk) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.folder, name))
	return string(text)
}

// A child is a program that runs while the test goes on.
type child struct {
	*exec.Cmd
	mutex  sync.Mutex
	output bytes.Buffer
}

func (c *child) Write(text []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.output.Write(text)
}

func (c *child) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.output.String()
}

func (d *desk) launch(argv ...string) *child {
	c := &child{Cmd: exec.Command(argv[0], argv[1:]...)}
	c.Dir = d.folder
	c.Env = append(os.Environ(), d.env...)
	c.Stdout = c
	c.Stderr = c
	c.WaitDelay = time.Second // its own children may keep its output open
	testkit.Check(d, c.Start())
	d.Cleanup(func() { _ = c.Process.Kill() })
	return c
}

// exits waits for the child, which must exit with the code, and returns its output.
func (d *desk) exits(code int, c *child) string {
	d.Helper()
	timeout := time.AfterFunc(patience, func() { _ = c.Process.Kill() })
	got := codeOf(c.Wait())
	if !timeout.Stop() {
		d.Fatalf("%v did not end\n%s", c.Args, c)
	}
	if got != code {
		d.Fatalf("%v: exit code %d, want %d\n%s", c.Args, got, code, c)
	}
	return c.String()
}

// signal sends a signal to the child, which must then exit with the code.
func (d *desk) signal(c *child, signal os.Signal, code int) {
	d.Helper()
	testkit.Check(d, c.Process.Signal(signal))
	d.exits(code, c)
}

func (d *desk) launchSweep(args ...string) *child {
	return d.launch(append([]string{"sweep"}, args...)...)
}

// sweep runs the binary, which must succeed, and returns its output.
func (d *desk) sweep(args ...string) string {
	d.Helper()
	return d.exits(0, d.launchSweep(args...))
}

func (d *desk) expectContains(text, want string) {
	d.Helper()
	if !strings.Contains(text, want) {
		d.Errorf("%q is not in:\n%.2000s", want, text)
	}
}

// patience only keeps a broken test from hanging.
const patience = 3 * time.Minute

func (d *desk) until(what string, holds func() bool) {
	d.Helper()
	deadline := time.Now().Add(patience)
	for !holds() {
		if time.Now().After(deadline) {
			d.Fatal("gave up waiting until", what)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// untilPrinted waits until the child has printed the text.
func (d *desk) untilPrinted(c *child, text string) {
	d.Helper()
	d.until("it prints "+text, func() bool { return strings.Contains(c.String(), text) })
}

// untilSQL waits until a condition holds in a database that may not exist yet.
func (d *desk) untilSQL(condition string) {
	d.Helper()
	d.until(condition, func() bool {
		c := d.launchSweep("sql", "--format", "csv", "SELECT ("+condition+") AS holds")
		return c.Wait() == nil && c.String() == "holds\n1\n"
	})
}

// expect checks the rows of a query, as fmt prints them.
func (d *desk) expect(query, want string) {
	d.Helper()
	if got := fmt.Sprint(d.Rows(query)); got != want {
		d.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

// expectSameAs checks that both databases hold the same runs and points.
func (d *desk) expectSameAs(other *desk) {
	d.Helper()
	got := d.Rows(testkit.Everything)
	want := other.Rows(testkit.Everything)
	for i := range min(len(got), len(want)) {
		if fmt.Sprint(got[i]) != fmt.Sprint(want[i]) {
			d.Fatalf("got %v\nwant %v", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		d.Fatalf("%d points, want %d", len(got), len(want))
	}
}
