package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sweep/sweep/internal/support/testkit"
)

// insideNamespace is set when the tests have started themselves again, for a cluster.
const insideNamespace = "SWEEP_TEST_NAMESPACE"

// TestMain puts the built binary on the PATH, so that every test here uses it as a user would.
func TestMain(m *testing.M) {
	// Under nohup, sweep would inherit an ignored hangup, and outlive the tests' own. A caught one is not inherited.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	if os.Getenv(insideNamespace) != "" {
		m.Run()
		return
	}
	folder, err := os.MkdirTemp("", "sweep-bin")
	if err == nil {
		defer os.RemoveAll(folder)
		err = installBinary(folder)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	m.Run()
}

func installBinary(folder string) error {
	build := exec.Command("go", "build", "-o", folder, ".")
	build.Stderr = os.Stderr
	return errors.Join(
		build.Run(),
		os.Chmod(folder, 0o755), // one test runs it as another user
		os.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH")),
		os.Unsetenv("SWEEP_DB"),
	)
}

// What codeOf returns for a program that has no exit code.
const (
	endedBySignal = -1
	couldNotRun   = -2
)

func codeOf(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return couldNotRun
}

// The scripts have three commands of their own:
//
//	exits CODE ARGS...   runs sweep, which must exit with the code
//	query SQL ROWS...    checks the rows of a query, as CSV
//	need COMMAND...      skips the script unless the command succeeds
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	testkit.Check(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HOME", env.WorkDir)
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits,
			"query": scriptQuery,
			"need":  scriptNeed,
		},
	})
}

func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := codeOf(ts.Exec("sweep", args[1:]...))
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d", code)
	}
}

func scriptQuery(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sweep", "sql", "--format", "csv", args[0]))
	_, rows, _ := strings.Cut(ts.ReadFile("stdout"), "\n")
	if strings.TrimSpace(rows) != strings.Join(args[1:], "\n") {
		ts.Fatalf("unexpected rows")
	}
}

func scriptNeed(ts *testscript.TestScript, _ bool, args []string) {
	testkit.Need(ts.Value("t").(testing.TB), args...)
}
