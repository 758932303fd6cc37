//go:build unix

package process

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
)

func TestADirectKeepersProgramEndsWhenItsProcessIsKilled(t *testing.T) {
	const role = "SWEEP_TEST_AS_KEEPER"
	if os.Getenv(role) != "" {
		// The pause lets the watchdog start. The child in the background holds the output open too.
		command := shell(`sleep 999 & sleep 0.5; echo started; wait`)
		command.Stdout = os.Stdout
		t.Fatal((&directKeeper{}).Run(command, nil))
	}
	keeper := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	keeper.Env = append(os.Environ(), role+"=1")
	pipe, err := keeper.StdoutPipe()
	check(t, err)
	check(t, keeper.Start())
	output := bufio.NewReader(pipe)
	line, err := output.ReadString('\n')
	if err != nil || line != "started\n" {
		t.Fatalf("the program printed %q: %v", line, err)
	}

	check(t, keeper.Process.Kill())
	_, err = io.Copy(io.Discard, output) // returns once no process is left that could write
	check(t, err)
	if keeper.Wait() == nil {
		t.Error("the keeper was not killed")
	}
}
