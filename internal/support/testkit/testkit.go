// Package testkit holds what the tests of several packages need.
package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Check stops the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Need skips the test unless the command succeeds. In CI, where everything is installed, it fails the test.
func Need(t testing.TB, command ...string) {
	t.Helper()
	err := exec.Command(command[0], command[1:]...).Run()
	switch {
	case err == nil:
	case os.Getenv("CI") != "":
		t.Fatalf("%v: %v", command, err)
	default:
		t.Skipf("%v: %v", command, err)
	}
}
