package main

import "fmt"

// An instructionSet is what one kernel set is emitted for. Its loops and tiles are written once, on the assembler.
type instructionSet struct {
	assembler
	name        string
	width       int // floats in a register
	registers   int // vector registers
	tileColumns int // of the matrix product, as many as the registers hold
	flatColumns int // of a product with one row and a shared a
}

var (
	avx512 = instructionSet{
		assembler: x86{hasMasks: true}, name: "AVX512", width: 16, registers: 32, tileColumns: 4, flatColumns: 8,
	}
	avx2 = instructionSet{
		assembler: x86{}, name: "AVX2", width: 8, registers: 16, tileColumns: 2, flatColumns: 6,
	}
	neon = instructionSet{
		assembler: &arm64File, name: "NEON", width: 4, registers: 32, tileColumns: 4, flatColumns: 8,
	}
)

func (s instructionSet) registerBytes() int { return s.width * floatBytes }

// Sizes in bytes.
const (
	lineBytes = 64
	wordBytes = 8
)

// A value is an immediate, or whatever an assembler hands out: a register, a place on the stack, or a mask.
// There are as many registers as are asked for. They are allocated when the function is complete.
type value any

type immediate int

// An address is base + index + offset, in bytes. The index may be nil.
type address struct {
	base, index value
	doubled     bool // the index counts twice, which only x86 can do
	offset      int
}

// A condition compares two signed integers.
type condition string

const (
	equal   condition = "=="
	less    condition = "<"
	atLeast condition = ">="
	greater condition = ">"
)

// An assembler emits functions for one architecture. Results come first among the arguments, as in an assignment.
type assembler interface {
	controlAssembler
	integerAssembler
	vectorAssembler
}

type controlAssembler interface {
	begin(name, signature string)
	end()
	label(name string)
	jump(label string)
	jumpIf(x value, c condition, y value, label string)
	// countDown subtracts n from the counter, and jumps if some is left.
	countDown(counter value, n int, label string)
	// swapFloatControl emits a whole function, which sets the register that says how denormal numbers are treated.
	swapFloatControl()
}

type integerAssembler interface {
	integer() value
	// rareInteger is for one that is seldom used, and may do without a register.
	rareInteger() value
	// param returns a new register with a pointer, an integer or a truth value that the function is given.
	param(name string) value
	readInt(from address) value
	readInt32(from address) value
	move(dst, x value)
	add(dst, x value)
	subtract(dst, x value)
	multiply(dst, x value)
	// setSum sets dst to the sum of two registers.
	setSum(dst, x, y value)
	// strided returns the addresses base + i·step for i below n, and the registers that move them all if added to.
	strided(base, step value, n int) (addresses []address, starts []value)
	prefetch(line address)
}

type vectorAssembler interface {
	zero() value
	// tailMask selects all of a register but its last few floats. It takes their size in bytes, which is not 0.
	tailMask(absent value) value
	// load and store touch only the floats that the mask selects, or a whole register if it is nil.
	load(from address, mask value) value
	store(to address, x, mask value)
	reload(dst value, from address)
	broadcast(from address) value
	broadcastParam(name string) value
	// loadFactor is broadcast for a number that serves only as the x of multiplyAdd.
	loadFactor(from address) value
	// multiplyAdd adds x·y to sum, with one rounding.
	multiplyAdd(sum, x, y value)
	// fma returns args[0]·args[1] + args[2]. It may overwrite the arguments that are spent.
	fma(args []value, spent []bool) value
	// compute emits any other operation but a load or store, into a new register.
	compute(n *node, args []value) value
	// loadQuads fills a register with four floats from each address.
	loadQuads(from []address) value
	// interleave alternates the elements in one half of x and y, within each four floats.
	interleave(x, y value, kind interleaving) value
}

// An interleaving says which half is taken, and whether an element is a float or a pair of them.
type interleaving struct{ high, pairs bool }

func (s instructionSet) copyOf(x value) value {
	r := s.integer()
	s.move(r, x)
	return r
}

// bytesParam returns a number of floats that the function is given, in bytes.
func (s instructionSet) bytesParam(name string) value {
	r := s.param(name)
	s.multiply(r, immediate(floatBytes))
	return r
}

func (s instructionSet) addToEach(registers []value, x value) {
	for _, r := range registers {
		s.add(r, x)
	}
}

// instructionFor looks up an operation in one of an assembler's tables.
func instructionFor[T any](table map[operation]T, n *node) T {
	instruction, ok := table[n.op]
	if !ok {
		panic(fmt.Sprintf("an assembler lacks operation %d", n.op))
	}
	return instruction
}

// leftShifts holds the operations that shift bits up, with the distance.
var leftShifts = map[operation]int{opToSign: exponentBits, opToExponent: fractionBits}
