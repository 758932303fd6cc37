package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instructionSet struct {
	name        string
	width       int  // floats in a register
	registers   int  // vector registers
	hasMasks    bool // mask registers, as in AVX-512
	tileColumns int  // of the matrix product, as many as the registers hold
	flatColumns int  // of a product with one row and a shared a
}

var instructionSets = []instructionSet{
	{name: "AVX512", width: 16, registers: 32, hasMasks: true, tileColumns: 4, flatColumns: 4},
	{name: "AVX2", width: 8, registers: 16, tileColumns: 2, flatColumns: 6},
}

// Sizes in bytes.
const (
	lineBytes = 64
	ymmBytes  = 32
	xmmBytes  = 16
	wordBytes = 8
)

func (s instructionSet) register() reg.VecVirtual {
	if s.hasMasks {
		return build.ZMM()
	}
	return build.YMM()
}

// param loads a pointer or an integer that the function is given.
func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// paramAddress returns where an argument lies on the stack.
func paramAddress(name string) op.Mem {
	argument, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return argument.Addr
}

// toBytes turns a number of floats into a number of bytes.
func toBytes(floats reg.Register) { build.SHLQ(op.U8(2), floats) }

var symbols = map[string]op.Mem{}

// data returns the address of read-only words, which it emits the first time that it sees their name.
func data(name string, words []uint32) op.Mem {
	if _, ok := symbols[name]; !ok {
		symbols[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i, word := range words {
			build.DATA(floatBytes*i, op.U32(word))
		}
	}
	return symbols[name]
}

// tailMask selects all of a register but its last `absent` floats, by loading from a table of ones and then zeros.
func (s instructionSet) tailMask(absent reg.Register) op.Op {
	table := make([]uint32, 2*s.width)
	for i := range s.width {
		table[i] = math.MaxUint32
	}
	base := build.GP64()
	mask := s.register()
	build.LEAQ(data("tail"+s.name, table), base)
	build.VMOVUPS(op.Mem{Base: base, Index: absent, Scale: floatBytes}, mask)
	if !s.hasMasks {
		return mask
	}
	k := build.K()
	build.VPTESTMD(mask, mask, k)
	return k
}

// load reads the floats that the mask selects, or a whole register if it is nil.
func (s instructionSet) load(from op.Mem, mask op.Op) op.Op {
	to := s.register()
	switch {
	case mask == nil:
		build.VMOVUPS(from, to)
	case s.hasMasks:
		build.VMOVUPS_Z(from, mask, to)
	default:
		build.VMASKMOVPS(from, mask, to)
	}
	return to
}

func (s instructionSet) store(from op.Op, to op.Mem, mask op.Op) {
	switch {
	case mask == nil:
		build.VMOVUPS(from, to)
	case s.hasMasks:
		build.VMOVUPS(from, mask, to)
	default:
		build.VMASKMOVPS(from, mask, to)
	}
}

var binaryInstructions = map[operation]func(...op.Op){
	opAdd: build.VADDPS,
	opSub: build.VSUBPS,
	opMul: build.VMULPS,
	opDiv: build.VDIVPS,
	opMax: build.VMAXPS,
	opAnd: build.VANDPS,
	opOr:  build.VORPS,
	opXor: build.VXORPS,
}

// predicates holds the codes of VCMPPS. Both are false for a NaN.
var predicates = map[operation]op.U8{opIfEqual: 0x00, opIfLess: 0x11}

// compute emits an operation into a new register. Go's assembler takes the arguments in reverse order.
func (s instructionSet) compute(n *node, args []op.Op) op.Op {
	result := s.register()
	switch n.op {
	case opConstant:
		build.VBROADCASTSS(data(fmt.Sprintf("f%08x", n.bits), []uint32{n.bits}), result)
	case opSqrt:
		build.VSQRTPS(args[0], result)
	case opToExponent:
		build.VPSLLD(op.U8(fractionBits), args[0], result)
	case opFromExponent:
		build.VPSRLD(op.U8(fractionBits), args[0], result)
	case opToSign:
		build.VPSLLD(op.U8(exponentBits), args[0], result)
	case opIfSignSet:
		s.blend(s.signMask(args[0]), args[1], args[2], result)
	case opIfLess, opIfEqual:
		s.blend(s.compare(predicates[n.op], args[0], args[1]), args[2], args[3], result)
	default:
		binaryInstructions[n.op](args[1], args[0], result)
	}
	return result
}

func (s instructionSet) signMask(x op.Op) op.Op {
	if !s.hasMasks {
		return x // AVX2 blends by the sign bits
	}
	mask := build.K()
	build.VPMOVD2M(x, mask)
	return mask
}

func (s instructionSet) compare(predicate op.U8, x, y op.Op) op.Op {
	var mask op.Op
	if s.hasMasks {
		mask = build.K()
	} else {
		mask = s.register()
	}
	build.VCMPPS(predicate, y, x, mask)
	return mask
}

func (s instructionSet) blend(mask, then, otherwise, result op.Op) {
	if s.hasMasks {
		build.VBLENDMPS(then, otherwise, mask, result)
	} else {
		build.VBLENDVPS(mask, then, otherwise, result)
	}
}

// floatControl emits access to the register that says how denormal numbers are treated.
func floatControl() {
	build.TEXT("swapMXCSR", build.NOSPLIT, "func(value uint32) (old uint32)")
	scratch := build.AllocLocal(wordBytes)
	old := build.GP32()
	build.STMXCSR(scratch)
	build.MOVL(scratch, old)
	build.Store(old, build.Return("old"))
	build.LDMXCSR(paramAddress("value"))
	build.RET()
}
