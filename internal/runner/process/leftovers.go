package process

import "time"

// Leftovers are the processes that still ran after their program had ended, and were killed. Only Linux tells of them.
type Leftovers struct {
	// ProgramCPU is the processor time of the program, and of the descendants that it waited for.
	ProgramCPU time.Duration
	Killed     []Leftover
}

// A Leftover is one such process.
type Leftover struct {
	Argv []string
	CPU  time.Duration
}
