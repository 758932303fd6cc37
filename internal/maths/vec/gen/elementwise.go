package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	maxUnroll      = 4 // registers of elements in one pass of a loop
	spareRegisters = 3 // for one operation's constants and its comparison
)

// A loop is the state of one element-wise function while it is emitted.
type loop struct {
	instructionSet
	operands []operand
	nodes    []*node
	pointers map[string]reg.Register
	fixed    map[string]op.Op // lanes and scalars, held in registers

	index  reg.Register // of the current element
	last   reg.Register // the last index at which a whole register fits
	period reg.Register // the number of lanes
}

// elementwise emits k. It takes one register's worth of lanes at a time and walks down the arrays
// in steps of the period, so the coefficients are loaded once.
func (s instructionSet) elementwise(k kernel) {
	signature := fmt.Sprintf("func(%s, n, period int)", k.joinOperands("%s *float32", "%s float32"))
	build.TEXT(k.nameFor(s.name), build.NOSPLIT, signature)
	build.Pragma("noescape")
	l := &loop{
		instructionSet: s,
		operands:       k.operandList(),
		nodes:          k.nodes(),
		pointers:       map[string]reg.Register{},
		fixed:          map[string]op.Op{},
		index:          build.GP64(),
	}
	l.loadArguments()
	if k.firstOf(lanes) == "" {
		build.MOVQ(op.U32(s.width), l.period)
	}
	lane := build.GP64()
	build.XORQ(lane, lane)

	build.Label("lanes")
	build.MOVQ(lane, l.index)
	l.loadCoefficients()
	// Several registers go through the body side by side, since one alone would wait on its own results.
	free := s.registers - len(l.fixed) - spareRegisters
	if unroll := min(maxUnroll, free/l.mostLive()); unroll > 1 {
		l.wholeRegisters("several", unroll)
	}
	l.wholeRegisters("one", 1)
	l.tail()

	build.ADDQ(op.U8(s.width), lane)
	build.CMPQ(lane, l.period)
	build.JL(op.LabelRef("lanes"))
	build.VZEROUPPER()
	build.RET()
}

func (l *loop) loadArguments() {
	for _, o := range l.operands {
		switch o.kind {
		case array:
			l.pointers[o.name] = param(o.name)
		case scalar:
			l.fixed[o.name] = l.register()
			build.VBROADCASTSS(paramAddress(o.name), l.fixed[o.name])
		}
	}
	l.last = param("n")
	l.period = param("period")
	build.SUBQ(op.U8(l.width), l.last)
}

func (l *loop) loadCoefficients() {
	for _, o := range l.operands {
		if o.kind == lanes {
			l.fixed[o.name] = l.register()
			l.pointers[o.name] = param(o.name)
			build.VMOVUPS(l.element(o.name, l.index), l.fixed[o.name])
		}
	}
}

// wholeRegisters emits a loop that takes n whole registers at a time, for as long as there are that many.
func (l *loop) wholeRegisters(label string, n int) {
	build.Label(label)
	indexes := []reg.Register{l.index}
	for i := 1; i < n; i++ {
		indexes = append(indexes, build.GP64())
		build.LEAQ(op.Mem{Base: indexes[i-1], Index: l.period, Scale: 1}, indexes[i])
	}
	build.CMPQ(indexes[n-1], l.last)
	build.JG(op.LabelRef(label + "Done"))
	l.emitBody(indexes, nil)
	build.LEAQ(op.Mem{Base: indexes[n-1], Index: l.period, Scale: 1}, l.index)
	build.JMP(op.LabelRef(label))
	build.Label(label + "Done")
}

// tail emits the body for the last elements, if some are left that do not fill a register.
func (l *loop) tail() {
	absent := build.GP64()
	build.MOVQ(l.index, absent)
	build.SUBQ(l.last, absent)
	build.CMPQ(absent, op.U8(l.width))
	build.JGE(op.LabelRef("next"))
	l.emitBody([]reg.Register{l.index}, l.tailMask(absent))
	build.Label("next")
}

// emitBody writes the body for the registers of elements at the indexes; mask is nil for whole ones.
func (l *loop) emitBody(indexes []reg.Register, mask op.Op) {
	values := map[*node][]op.Op{} // a register for each index
	for _, n := range l.nodes {
		// A constant is loaded anew for each operation, which is cheaper than a register to keep it in.
		if n.op == opConstant {
			continue
		}
		for _, arg := range n.args {
			if arg.op == opConstant {
				values[arg] = slices.Repeat([]op.Op{l.compute(arg, nil)}, len(indexes))
			}
		}
		for i, index := range indexes {
			var args []op.Op
			for _, arg := range n.args {
				args = append(args, values[arg][i])
			}
			values[n] = append(values[n], l.emitNode(n, args, index, mask))
		}
	}
}

// emitNode returns the register that holds the node's result, or nil for a store.
func (l *loop) emitNode(n *node, args []op.Op, index reg.Register, mask op.Op) op.Op {
	switch {
	case n.op == opStore:
		l.store(args[0], l.element(n.operand, index), mask)
		return nil
	case l.fixed[n.operand] != nil:
		return l.fixed[n.operand]
	case n.op == opLoad:
		return l.load(l.element(n.operand, index), mask)
	case n.op == opFMA:
		return l.fma(n, args)
	}
	return l.compute(n, args)
}

// fma overwrites an argument that is needed no more, or else a copy.
func (l *loop) fma(n *node, args []op.Op) op.Op {
	for factor := range 2 {
		if l.mayOverwrite(n, n.args[factor]) {
			build.VFMADD213PS(args[2], args[1-factor], args[factor])
			return args[factor]
		}
	}
	sum := args[2]
	if !l.mayOverwrite(n, n.args[2]) {
		sum = l.register()
		build.VMOVAPS(args[2], sum)
	}
	build.VFMADD231PS(args[1], args[0], sum)
	return sum
}

func (l *loop) element(name string, index reg.Register) op.Mem {
	return op.Mem{Base: l.pointers[name], Index: index, Scale: floatBytes}
}

// mostLive returns how many registers one pass through the body needs at once.
func (l *loop) mostLive() int {
	most := 0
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
func (l *loop) varies(n *node) bool { return n.op != opConstant && l.fixed[n.operand] == nil }

// mayOverwrite reports whether n is the last to need the register of its argument.
func (l *loop) mayOverwrite(n, arg *node) bool {
	later := l.nodes[slices.Index(l.nodes, n)+1:]
	usesArg := func(other *node) bool { return slices.Contains(other.args, arg) }
	return l.varies(arg) && !slices.ContainsFunc(later, usesArg)
}
