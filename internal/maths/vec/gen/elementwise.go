package main

import (
	"fmt"
	"slices"
)

const (
	maxUnroll      = 4 // registers of elements in one pass of a loop
	spareRegisters = 3 // for one operation's constants and its comparison

	aheadOfElement = 64 * lineBytes // how far arrays are prefetched
)

// A loop is the state of one element-wise function while it is emitted.
type loop struct {
	instructionSet
	operands []operand
	nodes    []*node
	pointers map[string]value
	fixed    map[string]value // lanes and scalars, held in registers

	// These count bytes.
	index  value // of the current element
	last   value // the last index at which a whole register fits
	period value // of the lanes
}

// elementwise emits k. It takes one register's worth of lanes at a time and walks down the arrays
// in steps of the period, so the coefficients are loaded once.
func (s instructionSet) elementwise(k kernel) {
	s.begin(k.nameFor(s.name), fmt.Sprintf("func(%s, n, period int)", k.joinOperands("%s *float32", "%s float32")))
	l := &loop{
		instructionSet: s,
		operands:       k.operandList(),
		nodes:          k.nodes(),
		pointers:       map[string]value{},
		fixed:          map[string]value{},
	}
	l.loadArguments()
	if k.firstOf(lanes) == "" {
		s.move(l.period, immediate(s.registerBytes()))
	}
	lane := s.copyOf(immediate(0))

	s.label("lanes")
	l.index = s.copyOf(lane)
	l.loadCoefficients()
	// Several registers go through the body side by side, since one alone would wait on its own results.
	free := s.registers - len(l.fixed) - spareRegisters
	if unroll := min(maxUnroll, free/l.mostLive()); unroll > 1 {
		l.wholeRegisters("several", unroll)
	}
	l.wholeRegisters("one", 1)
	l.tail()

	s.add(lane, immediate(s.registerBytes()))
	s.jumpIf(lane, less, l.period, "lanes")
	s.end()
}

func (l *loop) loadArguments() {
	for _, o := range l.operands {
		switch o.kind {
		case array:
			l.pointers[o.name] = l.param(o.name)
		case scalar:
			l.fixed[o.name] = l.broadcastParam(o.name)
		}
	}
	l.last = l.bytesParam("n")
	l.period = l.bytesParam("period")
	l.subtract(l.last, immediate(l.registerBytes()))
}

func (l *loop) loadCoefficients() {
	for _, o := range l.operands {
		if o.kind == lanes {
			l.fixed[o.name] = l.load(address{base: l.param(o.name), index: l.index}, nil)
		}
	}
}

// wholeRegisters emits a loop that takes n whole registers at a time, for as long as there are that many.
func (l *loop) wholeRegisters(label string, n int) {
	l.label(label)
	indexes := []value{l.index}
	for i := 1; i < n; i++ {
		indexes = append(indexes, l.integer())
		l.setSum(indexes[i], indexes[i-1], l.period)
	}
	l.jumpIf(indexes[n-1], greater, l.last, label+"Done")
	if l.shouldPrefetch() {
		l.prefetchArrays(indexes)
	}
	l.emitBody(indexes, nil)
	l.setSum(l.index, indexes[n-1], l.period)
	l.jump(label)
	l.label(label + "Done")
}

// shouldPrefetch reports whether the walk has gaps, which hinder the processor's own prefetching,
// and the body has time to spare because it waits for a division.
func (l *loop) shouldPrefetch() bool {
	hasLanes := slices.ContainsFunc(l.operands, func(o operand) bool { return o.kind == lanes })
	return hasLanes && slices.ContainsFunc(l.nodes, func(n *node) bool { return n.op == opDiv })
}

func (l *loop) prefetchArrays(indexes []value) {
	for _, o := range l.operands {
		if o.kind != array {
			continue
		}
		for _, index := range indexes {
			l.prefetch(address{base: l.pointers[o.name], index: index, offset: aheadOfElement})
		}
	}
}

// tail emits the body for the last elements, if some are left that do not fill a register.
func (l *loop) tail() {
	absent := l.copyOf(l.index)
	l.subtract(absent, l.last)
	l.jumpIf(absent, atLeast, immediate(l.registerBytes()), "next")
	l.emitBody([]value{l.index}, l.tailMask(absent))
	l.label("next")
}

// emitBody writes the body for the registers of elements at the indexes; mask is nil for whole ones.
func (l *loop) emitBody(indexes []value, mask value) {
	values := map[*node][]value{} // a register for each index
	for _, n := range l.nodes {
		// A constant is loaded anew for each operation, which is cheaper than a register to keep it in.
		if n.op == opConstant {
			continue
		}
		for _, arg := range n.args {
			if arg.op == opConstant {
				values[arg] = slices.Repeat([]value{l.compute(arg, nil)}, len(indexes))
			}
		}
		for i, index := range indexes {
			var args []value
			for _, arg := range n.args {
				args = append(args, values[arg][i])
			}
			values[n] = append(values[n], l.emitNode(n, args, index, mask))
		}
	}
}

// emitNode returns the register that holds the node's result, or nil for a store.
func (l *loop) emitNode(n *node, args []value, index, mask value) value {
	element := address{base: l.pointers[n.operand], index: index}
	switch {
	case n.op == opStore:
		l.store(element, args[0], mask)
		return nil
	case l.fixed[n.operand] != nil:
		return l.fixed[n.operand]
	case n.op == opLoad:
		return l.load(element, mask)
	case n.op == opFMA:
		var spent []bool
		for _, arg := range n.args {
			spent = append(spent, l.mayOverwrite(n, arg))
		}
		return l.fma(args, spent)
	}
	return l.compute(n, args)
}

// mostLive returns how many registers one pass through the body needs at once.
func (l *loop) mostLive() int {
	most := 1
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
