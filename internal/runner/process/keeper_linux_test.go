package process

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
)

// familyScript prints the ids of a child, of a grandchild in a session of its own, and of itself.
// All ignore SIGTERM.
const familyScript = `trap '' TERM
sleep 999 & echo $!
(setsid sleep 999 & echo $!)
echo $$
read line`

func startFamilyScript(t *testing.T, k *Keeper) (*running, []int) {
	p := start(t, k, shell(familyScript))
	return p, []int{p.readNumber(), p.readNumber(), p.readNumber()}
}

func expectGone(t *testing.T, pids []int) {
	t.Helper()
	for _, pid := range pids {
		if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
			t.Errorf("process %d is left: %v", pid, err)
		}
	}
}

func TestNothingOutlivesAProgram(t *testing.T) {
	for _, foreground := range []bool{false, true} {
		k := newKeeper(t)
		k.Foreground = foreground

		p, pids := startFamilyScript(t, k)
		p.writeLine("end")
		p.expect("", Exit{})
		expectGone(t, pids)

		p, pids = startFamilyScript(t, k)
		p.stop <- Stop{}
		p.expect("", killed)
		expectGone(t, pids)
	}
}

// The death of the Keeper's process closes its socket, and that is all that the supervisor sees of it.
func TestNothingOutlivesTheKeeper(t *testing.T) {
	k := newKeeper(t)
	start(t, k, shell("true")).expect("", Exit{})
	socket := k.socket
	p, pids := startFamilyScript(t, k)
	check(t, socket.Close())
	if _, err := p.finish(); err == nil {
		t.Error("Run succeeded")
	}
	expectGone(t, pids)
}

func TestAnOrphansExitIsNotTheProgramsOwn(t *testing.T) {
	// The substitution ends when the orphan does, and the loop when it has been reaped.
	const script = `pid=$( (exit 9) & echo $! ); while kill -0 $pid 2>/dev/null; do :; done; echo done`
	start(t, newKeeper(t), shell(script)).expect("done\n", Exit{})
}

func TestALostSupervisorTakesItsProgramAndIsReplaced(t *testing.T) {
	k := newKeeper(t)
	p := start(t, k, shell("echo $PPID; read line"))
	check(t, syscall.Kill(p.readNumber(), syscall.SIGKILL))
	if _, err := p.finish(); err == nil || !strings.Contains(err.Error(), "supervisor was lost") {
		t.Errorf("got %v", err)
	}
	start(t, k, shell("echo again")).expect("again\n", Exit{})
}

func TestTheSupervisorOutlivesATerminalsSignals(t *testing.T) {
	p := start(t, newKeeper(t), shell("echo $PPID; read line; echo $line"))
	supervisor := p.readNumber()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		check(t, syscall.Kill(supervisor, signal))
	}
	p.writeLine("alive")
	p.expect("alive\n", Exit{})
}

func TestParentOf(t *testing.T) {
	if got := parentOf(os.Getpid()); got != os.Getppid() {
		t.Errorf("got %d, want %d", got, os.Getppid())
	}
}
