package main

import (
	"fmt"
	"slices"
)

const (
	maxUnroll        = 4  // registers of elements in one pass of a loop
	spareRegisters   = 3  // for one operation's constants or coefficients, and its comparison
	maxRegisters     = 26 // with more in use, avo finds no allocation for some bodies
	addressRegisters = 10 // that x86 has left for the pointers to the arrays and the indexes

	aheadOfElement = 24 * lineBytes // how far arrays are prefetched
)

// A loop is the state of one element-wise function while it is emitted.
type loop struct {
	instructionSet
	operands []operand
	nodes    []*node
	hasLanes bool

	// These are held in registers.
	pointers     map[string]value // to the arrays
	coefficients map[string]value // pointers to the first few, if registers are left
	scalars      map[string]value

	// These count bytes.
	index  value // of the current element
	last   value // the last index at which a whole register fits
	lane   value // of the current element
	period value // of the lanes, or else a register
}

// elementwise emits k. It walks the arrays in the order of memory, where a row is one period of the lanes.
func (s instructionSet) elementwise(k kernel) {
	s.begin(k.nameFor(s.name), fmt.Sprintf("func(%s, n, period int)", k.joinOperands("%s *float32", "%s float32")))
	l := &loop{
		instructionSet: s,
		operands:       k.operandList(),
		nodes:          k.nodes(),
		hasLanes:       k.firstOf(lanes) != "",
		pointers:       map[string]value{},
		coefficients:   map[string]value{},
		scalars:        map[string]value{},
	}
	l.loadArguments()
	l.holdCoefficients()
	// Several registers go through the body side by side, since one alone would wait on its own results.
	for unroll := l.mostRows(); unroll > 1; unroll-- {
		l.wholeRows(unroll)
		if !l.hasLanes {
			break // its rows are single registers, so few are left
		}
	}
	l.wholeRegisters()
	l.tail()
	s.end()
}

func (l *loop) loadArguments() {
	for _, o := range l.operands {
		switch o.kind {
		case array:
			l.pointers[o.name] = l.param(o.name)
		case scalar:
			l.scalars[o.name] = l.broadcastParam(o.name)
		}
	}
	l.index = l.copyOf(immediate(0))
	l.last = l.bytesParam("n")
	l.subtract(l.last, immediate(l.registerBytes()))
	if l.hasLanes {
		l.lane = l.copyOf(immediate(0))
		l.period = l.bytesParam("period")
	} else {
		l.period = l.copyOf(immediate(l.registerBytes()))
	}
}

// holdCoefficients gives the spare address registers to the coefficients' pointers.
// Reading one from the stack holds up the vector loads, which costs a short body about a quarter of its time.
func (l *loop) holdCoefficients() {
	spare := addressRegisters - len(l.pointers) - l.mostRows()
	for _, o := range l.operands {
		if o.kind == lanes && len(l.coefficients) < spare {
			l.coefficients[o.name] = l.param(o.name)
		}
	}
}

// wholeRows emits a loop that takes n rows at a time, for as long as there are that many.
// Their registers of the same lanes go through the body together, and share the coefficients.
func (l *loop) wholeRows(n int) {
	rows := fmt.Sprint("rows", n)
	l.label(rows)
	end := l.copyOf(l.period)
	l.multiply(end, immediate(n))
	l.add(end, l.index)
	l.subtract(end, immediate(l.registerBytes()))
	l.jumpIf(end, greater, l.last, rows+"Done")

	l.label(rows + "Lanes")
	indexes := []value{l.index}
	for i := 1; i < n; i++ {
		indexes = append(indexes, l.integer())
		l.setSum(indexes[i], indexes[i-1], l.period)
	}
	if l.shouldPrefetch() {
		l.prefetchArrays(indexes)
	}
	l.emitBody(indexes, nil)
	l.advance(rows + "Lanes")
	l.move(l.index, indexes[n-1])
	l.add(l.index, immediate(l.registerBytes()))
	l.jump(rows)
	l.label(rows + "Done")
}

// wholeRegisters emits a loop that takes one register at a time.
func (l *loop) wholeRegisters() {
	l.label("one")
	l.jumpIf(l.index, greater, l.last, "oneDone")
	l.emitBody([]value{l.index}, nil)
	l.advance("one")
	l.jump("one")
	l.label("oneDone")
}

// advance moves on by a register, and jumps unless that ends a row.
func (l *loop) advance(withinRow string) {
	l.add(l.index, immediate(l.registerBytes()))
	if l.hasLanes {
		l.add(l.lane, immediate(l.registerBytes()))
		l.jumpIf(l.lane, less, l.period, withinRow)
		l.move(l.lane, immediate(0))
	}
}

// shouldPrefetch reports whether the body is an update, whose arrays may be far out of the cache,
// and has time to spare because it waits for a division.
func (l *loop) shouldPrefetch() bool {
	return l.hasLanes && slices.ContainsFunc(l.nodes, func(n *node) bool { return n.op == opDiv })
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
	l.jumpIf(absent, atLeast, immediate(l.registerBytes()), "done")
	l.emitBody([]value{l.index}, l.tailMask(absent))
	l.label("done")
}

// emitBody writes the body for the registers of elements at the indexes; mask is nil for whole ones.
func (l *loop) emitBody(indexes []value, mask value) {
	values := map[*node][]value{} // a register for each index
	for _, n := range l.nodes {
		if l.isReloaded(n) {
			continue
		}
		for _, arg := range n.args {
			if l.isReloaded(arg) {
				values[arg] = slices.Repeat([]value{l.loadShared(arg)}, len(indexes))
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

// isReloaded reports whether n is a constant or a coefficient. Those are loaded anew for each operation,
// which is cheaper than a register to keep them in.
func (l *loop) isReloaded(n *node) bool {
	return n.op == opConstant || slices.Contains(l.operands, operand{name: n.operand, kind: lanes})
}

// loadShared returns a new register with a constant, or with a coefficient of the current lanes.
func (l *loop) loadShared(n *node) value {
	if n.op == opConstant {
		return l.compute(n, nil)
	}
	pointer, isHeld := l.coefficients[n.operand]
	if !isHeld {
		pointer = l.param(n.operand)
	}
	return l.load(address{base: pointer, index: l.lane}, nil)
}

// emitNode returns the register that holds the node's result, or nil for a store.
func (l *loop) emitNode(n *node, args []value, index, mask value) value {
	element := address{base: l.pointers[n.operand], index: index}
	switch {
	case n.op == opStore:
		l.store(element, args[0], mask)
		return nil
	case l.scalars[n.operand] != nil:
		return l.scalars[n.operand]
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

// mostRows returns how many rows the registers suffice for.
func (l *loop) mostRows() int {
	free := min(l.registers, maxRegisters) - len(l.scalars) - spareRegisters
	return min(maxUnroll, free/l.mostLive(), addressRegisters-len(l.pointers))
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
func (l *loop) varies(n *node) bool { return !l.isReloaded(n) && l.scalars[n.operand] == nil }

// mayOverwrite reports whether n is the last to need the register of its argument.
func (l *loop) mayOverwrite(n, arg *node) bool {
	later := l.nodes[slices.Index(l.nodes, n)+1:]
	usesArg := func(other *node) bool { return slices.Contains(other.args, arg) }
	return l.varies(arg) && !slices.ContainsFunc(later, usesArg)
}
