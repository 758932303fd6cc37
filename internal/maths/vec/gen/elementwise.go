package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instructionSet struct {
	name        string
	width       int // floats in a register
	registers   int
	tileColumns int // of the matrix product, as many as the registers hold
	flatColumns int // of a product with one row and a shared a
}

var instructionSets = []instructionSet{{"AVX512", 16, 32, 4, 4}, {"AVX2", 8, 16, 2, 6}}

const (
	sideBySide     = 4 // registers of elements in one pass of a loop, at most
	spareRegisters = 3 // for one operation's constants and its comparison
)

func (s instructionSet) hasMasks() bool { return s.width == 16 }

func (s instructionSet) register() reg.VecVirtual {
	if s.hasMasks() {
		return build.ZMM()
	}
	return build.YMM()
}

// param loads a pointer or an integer that the function is given.
func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// A loop is the state of one element-wise function while it is emitted.
type loop struct {
	instructionSet
	nodes    []*node
	pointers map[string]reg.Register
	fixed    map[string]op.Op // lanes and scalars, held in registers
	index    reg.Register
}

// elementwise emits k. It takes one register's worth of lanes at a time and walks down the arrays
// in steps of the period, so the coefficients are loaded once.
func (s instructionSet) elementwise(k kernel) {
	build.TEXT(k.private(s.name), build.NOSPLIT, fmt.Sprintf("func(%s, n, period int)", k.each("%s *float32", "%s float32")))
	build.Pragma("noescape")
	l := loop{s, k.trace(), map[string]reg.Register{}, map[string]op.Op{}, build.GP64()}
	for _, o := range k.operandList() {
		switch o.kind {
		case array:
			l.pointers[o.name] = param(o.name)
		case scalar:
			argument, _ := build.Param(o.name).Resolve()
			l.fixed[o.name] = s.register()
			build.VBROADCASTSS(argument.Addr, l.fixed[o.name])
		}
	}
	last, period := param("n"), param("period")
	build.SUBQ(op.U8(s.width), last)
	if k.firstOf(lanes) == "" {
		build.MOVQ(op.U32(s.width), period)
	}
	lane := build.GP64()
	build.XORQ(lane, lane)

	build.Label("lanes")
	build.MOVQ(lane, l.index)
	for _, o := range k.operandList() {
		if o.kind == lanes {
			l.fixed[o.name], l.pointers[o.name] = s.register(), param(o.name)
			build.VMOVUPS(l.element(o.name, l.index), l.fixed[o.name])
		}
	}
	// Several registers go through the body side by side, since one alone would wait on its own results.
	if side := min(sideBySide, (s.registers-len(l.fixed)-spareRegisters)/l.mostLive()); side > 1 {
		l.whole("several", side, period, last)
	}
	l.whole("one", 1, period, last)

	absent := build.GP64()
	build.MOVQ(l.index, absent)
	build.SUBQ(last, absent)
	build.CMPQ(absent, op.U8(s.width))
	build.JGE(op.LabelRef("next"))
	l.emit([]reg.Register{l.index}, s.tailMask(absent))

	build.Label("next")
	build.ADDQ(op.U8(s.width), lane)
	build.CMPQ(lane, period)
	build.JL(op.LabelRef("lanes"))
	build.VZEROUPPER()
	build.RET()
}

// whole emits a loop that takes n whole registers at a time, for as long as there are that many.
func (l loop) whole(label string, n int, period, last reg.Register) {
	build.Label(label)
	indexes := []reg.Register{l.index}
	for i := 1; i < n; i++ {
		indexes = append(indexes, build.GP64())
		build.LEAQ(op.Mem{Base: indexes[i-1], Index: period, Scale: 1}, indexes[i])
	}
	build.CMPQ(indexes[n-1], last)
	build.JG(op.LabelRef(label + "Done"))
	l.emit(indexes, nil)
	build.LEAQ(op.Mem{Base: indexes[n-1], Index: period, Scale: 1}, l.index)
	build.JMP(op.LabelRef(label))
	build.Label(label + "Done")
}

// mostLive returns how many registers one pass through the body needs at once.
func (l loop) mostLive() (most int) {
	live := map[*node]bool{}
	for _, n := range slices.Backward(l.nodes) {
		delete(live, n)
		for _, arg := range n.args {
			if l.varies(arg) {
				live[arg] = true
			}
		}
		most = max(most, len(live))
	}
	return most
}

// varies reports whether each register of elements has its own value of n.
func (l loop) varies(n *node) bool { return n.op != "const" && l.fixed[n.operand] == nil }

// spent reports whether n may overwrite its argument's register.
func (l loop) spent(n *node, arg int) bool {
	later := l.nodes[slices.Index(l.nodes, n)+1:]
	return l.varies(n.args[arg]) && !slices.ContainsFunc(later, func(m *node) bool { return slices.Contains(m.args, n.args[arg]) })
}

func (l loop) element(name string, index reg.Register) op.Mem {
	return op.Mem{Base: l.pointers[name], Index: index, Scale: 4}
}

// tailMask selects all of a register but its last `absent` floats.
func (s instructionSet) tailMask(absent reg.Register) op.Op {
	window := make([]uint32, 2*s.width)
	for i := range s.width {
		window[i] = 1<<32 - 1
	}
	base, mask := build.GP64(), s.register()
	build.LEAQ(data("tail"+s.name, window), base)
	build.VMOVUPS(op.Mem{Base: base, Index: absent, Scale: 4}, mask)
	if !s.hasMasks() {
		return mask
	}
	k := build.K()
	build.VPTESTMD(mask, mask, k)
	return k
}

var symbols = map[string]op.Mem{}

func data(name string, words []uint32) op.Mem {
	if _, ok := symbols[name]; !ok {
		symbols[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i, word := range words {
			build.DATA(4*i, op.U32(word))
		}
	}
	return symbols[name]
}

// emit writes the body for the registers of elements at the indexes; mask is nil for whole ones.
// A constant is loaded anew for each operation, which is cheaper than a register to keep it in.
func (l loop) emit(indexes []reg.Register, mask op.Op) {
	values := map[*node][]op.Op{}
	for _, n := range l.nodes {
		for _, arg := range n.args {
			if arg.op == "const" {
				values[arg] = slices.Repeat([]op.Op{l.compute(arg, nil)}, len(indexes))
			}
		}
		for i, index := range indexes {
			var args []op.Op
			for _, arg := range n.args {
				args = append(args, values[arg][i])
			}
			switch {
			case n.op == "const":
			case n.op == "store":
				l.store(args[0], l.element(n.operand, index), mask)
			case l.fixed[n.operand] != nil:
				values[n] = append(values[n], l.fixed[n.operand])
			case n.op == "load":
				values[n] = append(values[n], l.load(l.element(n.operand, index), mask))
			case n.op == "fma":
				values[n] = append(values[n], l.fma(n, args))
			default:
				values[n] = append(values[n], l.compute(n, args))
			}
		}
	}
}

func (l loop) load(from op.Mem, mask op.Op) op.Op {
	to := l.register()
	switch {
	case mask == nil:
		build.VMOVUPS(from, to)
	case l.hasMasks():
		build.VMOVUPS_Z(from, mask, to)
	default:
		build.VMASKMOVPS(from, mask, to)
	}
	return to
}

func (l loop) store(from op.Op, to op.Mem, mask op.Op) {
	switch {
	case mask == nil:
		build.VMOVUPS(from, to)
	case l.hasMasks():
		build.VMOVUPS(from, mask, to)
	default:
		build.VMASKMOVPS(from, mask, to)
	}
}

var (
	binaryInstructions = map[string]func(...op.Op){
		"add": build.VADDPS, "sub": build.VSUBPS, "mul": build.VMULPS, "div": build.VDIVPS,
		"max": build.VMAXPS, "and": build.VANDPS, "or": build.VORPS, "xor": build.VXORPS,
	}
	predicates = map[string]op.U8{"equal": 0x00, "less": 0x11}
)

// fma overwrites an argument that is needed no more, or else a copy.
func (l loop) fma(n *node, args []op.Op) op.Op {
	for factor := range 2 {
		if l.spent(n, factor) {
			build.VFMADD213PS(args[2], args[1-factor], args[factor])
			return args[factor]
		}
	}
	sum := args[2]
	if !l.spent(n, 2) {
		sum = l.register()
		build.VMOVAPS(args[2], sum)
	}
	build.VFMADD231PS(args[1], args[0], sum)
	return sum
}

func (s instructionSet) compute(n *node, args []op.Op) op.Op {
	result := s.register()
	switch n.op {
	case "const":
		build.VBROADCASTSS(data(fmt.Sprintf("f%08x", n.bits), []uint32{n.bits}), result)
	case "sqrt":
		build.VSQRTPS(args[0], result)
	case "toExponent":
		build.VPSLLD(op.U8(23), args[0], result)
	case "toSign":
		build.VPSLLD(op.U8(8), args[0], result)
	case "signed":
		if s.hasMasks() {
			holds := build.K()
			build.VPMOVD2M(args[0], holds)
			build.VBLENDMPS(args[1], args[2], holds, result)
		} else {
			build.VBLENDVPS(args[0], args[1], args[2], result)
		}
	case "fromExponent":
		build.VPSRLD(op.U8(23), args[0], result)
	case "less", "equal":
		if s.hasMasks() {
			holds := build.K()
			build.VCMPPS(predicates[n.op], args[1], args[0], holds)
			build.VBLENDMPS(args[2], args[3], holds, result)
		} else {
			holds := s.register()
			build.VCMPPS(predicates[n.op], args[1], args[0], holds)
			build.VBLENDVPS(holds, args[2], args[3], result)
		}
	default:
		binaryInstructions[n.op](args[1], args[0], result)
	}
	return result
}

// floatControl emits access to the register that says how denormal numbers are treated.
func floatControl() {
	build.TEXT("swapMXCSR", build.NOSPLIT, "func(value uint32) (old uint32)")
	value, _ := build.Param("value").Resolve()
	old, _ := build.Return("old").Resolve()
	scratch, word := build.AllocLocal(8), build.GP32()
	build.STMXCSR(scratch)
	build.MOVL(scratch, word)
	build.MOVL(word, old.Addr)
	build.LDMXCSR(value.Addr)
	build.RET()
}
