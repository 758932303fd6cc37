package process

import (
	"os"
	"os/exec"
	"strconv"
)

// setGroup has nothing to do, since taskkill finds a program's children by itself.
func (k *Keeper) setGroup(*exec.Cmd) {}

// tell kills, since a console program cannot be asked to end.
func (k *Keeper) tell(pid int, how Stop) {
	if !how.Spare {
		k.kill(pid)
	}
}

// kill ends the program's whole tree.
func (k *Keeper) kill(pid int) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run() // it may just have ended
}

// killLeftovers can do nothing, since the tree of a program that has ended cannot be found.
func (k *Keeper) killLeftovers(int) {}

// Signals is empty, since Ctrl-C reaches all programs of a console, and nothing else can be passed on.
var Signals []os.Signal
