package main

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

// arm64 is the assembler for NEON. Of avo, which knows only x86, it uses just the layout of arguments.
// Go's assembler takes an instruction's arguments in reverse order.
type arm64 struct {
	assembly, stubs strings.Builder

	// The function that is being emitted.
	signature    *gotypes.Signature
	instructions []instruction
}

var arm64File arm64

// An instruction is a line of assembly that waits for its registers to be allocated.
type instruction struct {
	format string
	args   []any

	opcode  uint32 // if Go's assembler lacks the instruction, so that it must be written as a number
	defines string // a label
	jumpsTo string
}

// registerFields holds where an instruction's registers lie in its number, from the last argument to the first.
var registerFields = []int{0, 5, 16}

func (i instruction) String() string {
	if i.defines != "" {
		return "\n" + i.defines + ":"
	}
	text := fmt.Sprintf(i.format, i.args...)
	if i.opcode == 0 {
		return "\t" + text
	}
	word := i.opcode
	for position, arg := range i.args {
		word |= uint32(arg.(*armRegister).number) << registerFields[len(i.args)-1-position]
	}
	return fmt.Sprintf("\tWORD $0x%08x // %s", word, text)
}

func (n immediate) String() string { return fmt.Sprintf("$%d", int(n)) }

func (a *arm64) emit(format string, args ...any) {
	a.instructions = append(a.instructions, instruction{format: format, args: args})
}

func (a *arm64) begin(name, signature string) {
	parsed, err := gotypes.ParseSignature(signature)
	if err != nil {
		panic(err)
	}
	a.signature = parsed
	a.instructions = nil
	fmt.Fprintf(&a.stubs, "\n//go:noescape\nfunc %s%s\n", name, parsed)
	fmt.Fprintf(&a.assembly, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, parsed.Bytes())
}

func (a *arm64) end() {
	a.emit("RET")
	allocateRegisters(a.instructions)
	for _, i := range a.instructions {
		fmt.Fprintln(&a.assembly, i)
	}
}

func (a *arm64) label(name string) {
	a.instructions = append(a.instructions, instruction{defines: name})
}

func (a *arm64) branch(mnemonic, label string) {
	a.instructions = append(a.instructions, instruction{format: mnemonic + " " + label, jumpsTo: label})
}

func (a *arm64) jump(label string) { a.branch("B", label) }

var arm64Branches = map[condition]string{equal: "BEQ", less: "BLT", atLeast: "BGE", greater: "BGT"}

func (a *arm64) jumpIf(x value, c condition, y value, label string) {
	a.emit("CMP %v, %v", y, x)
	a.branch(arm64Branches[c], label)
}

func (a *arm64) countDown(counter value, n int, label string) {
	a.emit("SUBS %v, %v", immediate(n), counter)
	a.branch("BGT", label)
}

func (a *arm64) swapFloatControl() {
	a.begin("swapFloatControl", floatControlSignature)
	old := a.integer()
	a.emit("MRS FPCR, %v", old)
	a.emit("MOVW %v, %s", old, onStack(a.signature.Results().Lookup("old")).Addr.Asm())
	a.emit("MSR %v, FPCR", a.param("value"))
	a.end()
}

func (a *arm64) integer() value     { return &armRegister{} }
func (a *arm64) rareInteger() value { return a.integer() }

func (a *arm64) param(name string) value {
	argument := onStack(a.signature.Params().Lookup(name))
	mnemonic := "MOVD"
	switch argument.Type.Kind() {
	case types.Bool:
		mnemonic = "MOVBU"
	case types.Uint32, types.Float32:
		mnemonic = "MOVWU"
	}
	r := a.integer()
	a.emit("%s %s, %v", mnemonic, argument.Addr.Asm(), r)
	return r
}

// An armAddress has an index or an offset, but not both.
type armAddress address

func (m armAddress) String() string {
	if m.index != nil {
		return fmt.Sprintf("(%v)(%v)", m.base, m.index)
	}
	return fmt.Sprintf("%d(%v)", m.offset, m.base)
}

func (a *arm64) at(m address) armAddress {
	if m.offset != 0 {
		return a.withoutIndex(m)
	}
	return armAddress(m)
}

// withoutIndex is for the instructions that take none.
func (a *arm64) withoutIndex(m address) armAddress {
	if m.index == nil {
		return armAddress(m)
	}
	sum := a.integer()
	a.setSum(sum, m.base, m.index)
	return armAddress{base: sum, offset: m.offset}
}

func (a *arm64) readInt(from address) value {
	r := a.integer()
	a.emit("MOVD %v, %v", a.at(from), r)
	return r
}

func (a *arm64) readInt32(from address) value {
	r := a.integer()
	a.emit("MOVW %v, %v", a.at(from), r)
	return r
}

func (a *arm64) move(dst, x value)      { a.emit("MOVD %v, %v", x, dst) }
func (a *arm64) add(dst, x value)       { a.emit("ADD %v, %v", x, dst) }
func (a *arm64) subtract(dst, x value)  { a.emit("SUB %v, %v", x, dst) }
func (a *arm64) setSum(dst, x, y value) { a.emit("ADD %v, %v, %v", y, x, dst) }
func (a *arm64) prefetch(line address)  { a.emit("PRFM %v, PLDL1KEEP", a.withoutIndex(line)) }

func (a *arm64) multiply(dst, x value) {
	if factor, ok := x.(immediate); ok {
		x = a.integer()
		a.move(x, factor)
	}
	a.emit("MUL %v, %v", x, dst)
}

// strided keeps each multiple of the step in a register, of which there are plenty.
func (a *arm64) strided(base, step value, n int) (addresses []address, starts []value) {
	addresses = []address{{base: base}, {base: base, index: step}}
	for len(addresses) < n {
		multiple := a.integer()
		a.setSum(multiple, addresses[len(addresses)-1].index, step)
		addresses = append(addresses, address{base: base, index: multiple})
	}
	return addresses[:n], []value{base}
}
