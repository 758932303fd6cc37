package main

import (
	"fmt"
	"slices"
)

// An armRegister gets its number from allocateRegisters.
type armRegister struct {
	isVector bool
	number   int

	first, last int // the instructions between which it holds a value
}

// String leaves out a vector's letter, which is V or F according to the instruction.
func (r *armRegister) String() string {
	if r.isVector {
		return fmt.Sprint(r.number)
	}
	return fmt.Sprint("R", r.number)
}

// usable returns the numbers that the register may get.
func (r *armRegister) usable() []int {
	const (
		vectors  = 32
		integers = 27 // the rest belong to Go
		platform = 18 // belongs to the operating system
	)
	var numbers []int
	for n := range vectors {
		if r.isVector || n < integers && n != platform {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// allocateRegisters gives each register the lowest number that is free throughout its life.
func allocateRegisters(instructions []instruction) {
	registers := measureLives(instructions)
	for i, r := range registers {
		free := r.usable()
		for _, earlier := range registers[:i] {
			// An instruction reads before it writes, so its result may replace an argument that it is the last to need.
			if earlier.isVector == r.isVector && earlier.last > r.first {
				free = slices.DeleteFunc(free, func(n int) bool { return n == earlier.number })
			}
		}
		if len(free) == 0 {
			panic("a function needs more registers than arm64 has")
		}
		r.number = free[0]
	}
}

// measureLives sets first and last in a function's registers, and returns them in the order of their first use.
func measureLives(instructions []instruction) []*armRegister {
	var registers []*armRegister
	labels := map[string]int{}
	for position, i := range instructions {
		for _, r := range registersIn(i.args...) {
			if !slices.Contains(registers, r) {
				registers = append(registers, r)
				r.first = position
			}
			r.last = position
		}
		if i.defines != "" {
			labels[i.defines] = position
		}
		// What a loop uses from before its start is needed again in the next round.
		if start, jumpsBack := labels[i.jumpsTo]; jumpsBack {
			for _, r := range registers {
				if r.first < start && r.last > start {
					r.last = position
				}
			}
		}
	}
	return registers
}

func registersIn(args ...any) []*armRegister {
	var registers []*armRegister
	for _, arg := range args {
		switch arg := arg.(type) {
		case *armRegister:
			registers = append(registers, arg)
		case armAddress:
			registers = append(registers, registersIn(arg.base, arg.index)...)
		}
	}
	return registers
}
