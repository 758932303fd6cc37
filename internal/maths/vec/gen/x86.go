package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is the assembler for AVX2 and AVX-512. It leaves the registers and the files to avo.
// Go's assembler takes an instruction's arguments in reverse order.
type x86 struct {
	hasMasks bool // mask registers and 512 bits, as in AVX-512
}

// avo returns a value or an address as an operand of avo's.
func avo(x value) op.Op {
	switch x := x.(type) {
	case immediate:
		return op.U32(x)
	case address:
		memory := op.Mem{Base: x.base.(reg.Register), Disp: x.offset}
		if x.index != nil {
			memory.Index = x.index.(reg.Register)
			memory.Scale = 1
		}
		if x.doubled {
			memory.Scale = 2
		}
		return memory
	}
	return x.(op.Op)
}

// onStack returns where an argument or a result lies.
func onStack(component gotypes.Component) *gotypes.Basic {
	resolved, err := component.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved
}

func (x86) begin(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func (x86) end() {
	build.VZEROUPPER()
	build.RET()
}

func (x86) label(name string) { build.Label(name) }
func (x86) jump(label string) { build.JMP(op.LabelRef(label)) }

var x86Jumps = map[condition]func(op.Op){equal: build.JE, less: build.JL, atLeast: build.JGE, greater: build.JG}

func (x86) jumpIf(x value, c condition, y value, label string) {
	build.CMPQ(avo(x), avo(y))
	x86Jumps[c](op.LabelRef(label))
}

func (x86) countDown(counter value, n int, label string) {
	build.SUBQ(op.U32(n), avo(counter))
	build.JG(op.LabelRef(label))
}

func (x86) swapFloatControl() {
	build.TEXT("swapFloatControl", build.NOSPLIT, floatControlSignature)
	scratch := build.AllocLocal(wordBytes)
	old := build.GP32()
	build.STMXCSR(scratch)
	build.MOVL(scratch, old)
	build.Store(old, build.Return("old"))
	build.LDMXCSR(onStack(build.Param("value")).Addr)
	build.RET()
}

func (x86) integer() value          { return build.GP64() }
func (x86) rareInteger() value      { return build.AllocLocal(wordBytes) }
func (x86) param(name string) value { return build.Load(build.Param(name), build.GP64()) }

func (x86) readInt(from address) value {
	r := build.GP64()
	build.MOVQ(avo(from), r)
	return r
}

func (x86) readInt32(from address) value {
	r := build.GP64()
	build.MOVLQSX(avo(from), r)
	return r
}

func (x86) move(dst, x value)      { build.MOVQ(avo(x), avo(dst)) }
func (x86) add(dst, x value)       { build.ADDQ(avo(x), avo(dst)) }
func (x86) subtract(dst, x value)  { build.SUBQ(avo(x), avo(dst)) }
func (x86) setSum(dst, x, y value) { build.LEAQ(avo(address{base: x, index: y}), avo(dst)) }
func (x86) prefetch(line address)  { build.PREFETCHT0(avo(line)) }

func (x86) multiply(dst, x value) {
	factor, isImmediate := x.(immediate)
	switch {
	case !isImmediate:
		build.IMULQ(avo(x), avo(dst))
	case bits.OnesCount(uint(factor)) == 1:
		build.SHLQ(op.U8(bits.TrailingZeros(uint(factor))), avo(dst))
	default:
		build.IMUL3Q(avo(x), avo(dst), avo(dst))
	}
}

// strided starts each three addresses from a register of their own, since a step can count twice but not three times.
func (a x86) strided(base, step value, n int) (addresses []address, starts []value) {
	for len(addresses) < n {
		if len(starts) > 0 {
			further := a.integer()
			build.LEAQ(avo(address{base: base, index: step, doubled: true}), avo(further))
			a.add(further, step)
			base = further
		}
		starts = append(starts, base)
		addresses = append(addresses,
			address{base: base}, address{base: base, index: step}, address{base: base, index: step, doubled: true})
	}
	return addresses[:n], starts
}
