//go:build linux

package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// waitsForTheEnd notes each signal, and ends once the file "end" is there.
const waitsForTheEnd = `for name in HUP TERM USR1; do trap "echo $name >> signals" $name; done
echo loss=1; echo ready > ready
while [ ! -e end ]; do sleep 0.02; done; sleep 0.3`

// launchJob gives the command a process group of its own, as a shell does, and waits until the program is ready.
func (d *desk) launchJob(command ...string) *child {
	c := d.launch(append([]string{"setsid"}, command...)...)
	d.until("the program is ready", func() bool { return d.read("ready") != "" })
	return c
}

func TestATrackedProgramGetsEachSignalOnceAndGoesOn(t *testing.T) {
	d := newDesk(t, "t.sh", waitsForTheEnd)
	c := d.launchJob("sweep", "track", "--", "sh", "t.sh")
	testkit.Check(t, c.Process.Signal(syscall.SIGUSR1))
	d.until("it has SIGUSR1", func() bool { return d.read("signals") != "" })
	testkit.Check(t, syscall.Kill(-c.Process.Pid, syscall.SIGTERM))
	d.write("end", "")
	d.exits(0, c)
	if got := d.read("signals"); got != "USR1\nTERM\n" {
		t.Errorf("it got %q", got)
	}
}

func TestTrackExitsAsAShellWouldAfterASignal(t *testing.T) {
	d := newDesk(t)
	c := d.launchJob("sweep", "track", "--", "sh", "-c", "echo ready > ready; exec sleep 1000")
	d.signal(c, syscall.SIGTERM, 128+int(syscall.SIGTERM))
}

func TestAHangupDoesNothingUnderNohup(t *testing.T) {
	for _, args := range []string{"track -- sh t.sh", "start s.toml"} {
		d := newDesk(t, "t.sh", waitsForTheEnd, "s.toml", `command = ["sh", "t.sh"]`)
		c := d.launchJob(strings.Fields("nohup sweep " + args)...)
		testkit.Check(t, syscall.Kill(-c.Process.Pid, syscall.SIGHUP))
		d.write("end", "")
		d.exits(0, c)
		d.expect(`SELECT status FROM runs`, "[[completed]]")
	}
}

func TestAHangupLetsASweepsProgramSave(t *testing.T) {
	d := newDesk(t, "t.sh", waitsForTheEnd, "s.toml", `command = ["sh", "t.sh"]`)
	c := d.launchJob("sweep", "start", "s.toml")
	d.signal(c, syscall.SIGHUP, exitInterrupted)
	d.expectContains(d.read("signals"), "TERM")
	d.expect(`SELECT status FROM runs`, "[[pending]]")
}

func TestAnInterruptedSweepDoesNotCountWhatALockKeptOutOfTheDatabase(t *testing.T) {
	testkit.Need(t, "sqlite3", "--version")
	d := newDesk(t, "t.sh", waitsForTheEnd+"; echo loss=0.5; echo done > done", "s.toml", `command = ["sh", "t.sh"]`)
	c := d.launchJob("sweep", "start", "s.toml")
	locker := d.launch("sqlite3", "sweep.db", ".timeout 60000", "BEGIN IMMEDIATE",
		".system echo locked > end; until [ -e unlock ]; do sleep 0.02; done")
	d.until("a point is printed under the lock", func() bool { return d.read("done") != "" })
	d.signal(c, syscall.SIGINT, exitInterrupted)
	d.write("unlock", "")
	d.exits(0, locker)
	d.expectContains(c.String(), "the last results are not stored")
}

func TestAnUnfinishedSweepIsNotJudgedByTheRunsThatDivergedFirst(t *testing.T) {
	d := newDesk(t, "t.sh", `[ "$1" = --lr=9 ] && echo loss=nan && exit`+"\n"+waitsForTheEnd,
		"s.toml", "command = ['sh', 't.sh']\nparams.lr = [9, 1]")
	c := d.launchJob("sweep", "start", "s.toml")
	d.signal(c, syscall.SIGINT, exitInterrupted)
	d.expectContains(d.exits(1, d.launchSweep("best")), "runs are left to do")
}

func TestARunThatEndsWhileTheSweepIsSuspendedHasNotTimedOut(t *testing.T) {
	d := newDesk(t, "t.sh", waitsForTheEnd, "s.toml", "command = ['sh', 't.sh']\ntimeout = 4")
	c := d.launchJob("sweep", "start", "s.toml")
	testkit.Check(t, c.Process.Signal(syscall.SIGSTOP))
	d.write("end", "")
	d.exits(0, d.launch("sleep", "4"))
	d.signal(c, syscall.SIGCONT, 0)
	d.expect(`SELECT status FROM runs`, "[[completed]]")
}

func TestAScriptsOwnFilterGetsToPassOnAllOutput(t *testing.T) {
	testkit.Need(t, "bash", "--version")
	d := newDesk(t, "s.toml", `command = ["bash", "t.sh"]`, "t.sh", `
		exec > >(while read -r line; do sleep 0.2; echo "$line"; done)
		sleep 1000 &
		echo epoch=1 loss=0.9; echo epoch=2 loss=0.1`)
	d.sweep("start", "s.toml")
	d.expect(`SELECT loss FROM runs`, "[[0.1]]")
}
