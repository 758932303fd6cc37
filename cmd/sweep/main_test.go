package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sweep/sweep/internal/support/testkit"
)

// insideNamespace is set when the tests have started themselves again, for a cluster.
const insideNamespace = "SWEEP_TEST_NAMESPACE"

// TestMain puts the built binary on the PATH, so that every test here uses it as a user would.
func TestMain(m *testing.M) {
	if os.Getenv(insideNamespace) != "" {
		m.Run()
		return
	}
	folder, err := os.MkdirTemp("", "sweep-bin")
	if err == nil {
		build := exec.Command("go", "build", "-o", folder, ".")
		build.Stderr = os.Stderr
		err = errors.Join(build.Run(), os.Chmod(folder, 0o755), os.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH")), os.Unsetenv("SWEEP_DB"))
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

func codeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -2
	}
	return 0
}

// The scripts have three commands of their own:
//
//	exits CODE ARGS...   runs sweep, which must exit with the code
//	query SQL ROWS...    checks the rows of a query, as CSV
//	need COMMAND...      skips the script unless the command succeeds
func TestScripts(t *testing.T) {
	examples, _ := filepath.Abs("../../examples")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HOME", env.WorkDir)
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if code := codeOf(ts.Exec("sweep", args[1:]...)); strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d", code)
				}
			},
			"query": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec("sweep", "sql", "--format", "csv", args[0]))
				if _, rows, _ := strings.Cut(ts.ReadFile("stdout"), "\n"); strings.TrimSpace(rows) != strings.Join(args[1:], "\n") {
					ts.Fatalf("unexpected rows")
				}
			},
			"need": func(ts *testscript.TestScript, _ bool, args []string) {
				testkit.Need(ts.Value("t").(testing.TB), args...)
			},
		},
	})
}

// A desk is a folder in which a test runs the binary.
type desk struct {
	*testkit.Lab
	folder string
	env    []string
}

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
	c.Dir, c.Env, c.Stdout, c.Stderr, c.WaitDelay = d.folder, append(os.Environ(), d.env...), c, c, time.Second
	testkit.Check(d, c.Start())
	d.Cleanup(func() { _ = c.Process.Kill() })
	return c
}

// exits waits for the child, which must exit with the code, and returns its output.
func (d *desk) exits(code int, c *child) string {
	d.Helper()
	defer time.AfterFunc(patience, func() { _ = c.Process.Kill() }).Stop()
	if got := codeOf(c.Wait()); got != code {
		d.Fatalf("%v: exit code %d, want %d\n%s", c.Args, got, code, c)
	}
	return c.String()
}

func (d *desk) sweep(args ...string) string {
	d.Helper()
	return d.exits(0, d.launch(append([]string{"sweep"}, args...)...))
}

// patience only keeps a broken test from hanging.
const patience = 3 * time.Minute

func (d *desk) until(what string, holds func() bool) {
	d.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("gave up waiting until", what)
		}
	}
}

// untilSQL waits until a condition holds in a database that may not exist yet.
func (d *desk) untilSQL(condition string) {
	d.Helper()
	d.until(condition, func() bool {
		c := d.launch("sweep", "sql", "--format", "csv", "SELECT ("+condition+") AS holds")
		return c.Wait() == nil && c.String() == "holds\n1\n"
	})
}

func (d *desk) expect(query, want string) {
	d.Helper()
	if got := fmt.Sprint(d.Rows(query)); got != want {
		d.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

func (d *desk) expectSameAs(other *desk) {
	d.Helper()
	got, want := d.Rows(testkit.Everything), other.Rows(testkit.Everything)
	for i := range min(len(got), len(want)) {
		if fmt.Sprint(got[i]) != fmt.Sprint(want[i]) {
			d.Fatalf("got %v\nwant %v", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		d.Fatalf("%d points, want %d", len(got), len(want))
	}
}
