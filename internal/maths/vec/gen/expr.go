package main

import (
	"math"
	"strings"
)

// A kernel is one element-wise pass. Its operands are listed as in Go: a name, then its kind.
type kernel struct {
	name, operands, doc string
	body                func(b *body)
}

type operandKind string

const (
	array  operandKind = "array"  // as long as the first operand
	lanes  operandKind = "lanes"  // a coefficient for each lane, repeated along the arrays
	scalar operandKind = "scalar" // one number for all elements
)

type operand struct {
	name string
	kind operandKind
}

func (k kernel) operandList() []operand {
	var list []operand
	for group := range strings.SplitSeq(k.operands, ";") {
		words := strings.Fields(group)
		for _, name := range words[:len(words)-1] {
			list = append(list, operand{name, operandKind(words[len(words)-1])})
		}
	}
	return list
}

// A node is one operation of a kernel's body.
type node struct {
	op      string
	args    []*node
	operand string // of a load or store
	bits    uint32 // of a constant
}

// A body records operations in the order in which every instruction set performs them.
type body struct{ nodes []*node }

func (k kernel) trace() []*node {
	var b body
	k.body(&b)
	return b.nodes
}

func (b *body) push(n *node) *node {
	b.nodes = append(b.nodes, n)
	return n
}

func (b *body) do(op string, args ...*node) *node { return b.push(&node{op: op, args: args}) }

func (b *body) load(name string) *node { return b.push(&node{op: "load", operand: name}) }
func (b *body) store(name string, x *node) {
	b.push(&node{op: "store", operand: name, args: []*node{x}})
}
func (b *body) accumulate(name string, x *node) { b.store(name, b.add(b.load(name), x)) }
func (b *body) pattern(bits uint32) *node       { return b.push(&node{op: "const", bits: bits}) }
func (b *body) num(x float32) *node             { return b.pattern(math.Float32bits(x)) }

func (b *body) add(x, y *node) *node    { return b.do("add", x, y) }
func (b *body) sub(x, y *node) *node    { return b.do("sub", x, y) }
func (b *body) mul(x, y *node) *node    { return b.do("mul", x, y) }
func (b *body) div(x, y *node) *node    { return b.do("div", x, y) }
func (b *body) fma(x, y, z *node) *node { return b.do("fma", x, y, z) }
func (b *body) sqrt(x *node) *node      { return b.do("sqrt", x) }

// larger is x if x > y and otherwise y, so a NaN in y comes through.
func (b *body) larger(x, y *node) *node { return b.do("max", x, y) }

func (b *body) ifLess(x, y, then, otherwise *node) *node {
	return b.do("less", x, y, then, otherwise)
}

// The next three take fewer of the multiplier's turns than a comparison or a product would.

func (b *body) ifSignSet(x, then, otherwise *node) *node { return b.do("signed", x, then, otherwise) }

// signFor gives flip the sign that turns a number round if y is 1, and leaves it if y is 0.
func (b *body) signFor(y *node) *node    { return b.do("toSign", y) }
func (b *body) flip(x, sign *node) *node { return b.do("xor", x, sign) }

func (b *body) ifEqual(x, y, then, otherwise *node) *node {
	return b.do("equal", x, y, then, otherwise)
}

// polynomial takes its coefficients from the highest power down.
func (b *body) polynomial(x *node, coefficients ...float32) *node {
	sum := b.num(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = b.fma(sum, x, b.num(c))
	}
	return sum
}

// exp is for x ≤ 0. It splits x into n·ln 2 + r. The polynomial is a minimax fit to exp(r), within 1e-7.
func (b *body) exp(x *node) *node {
	const (
		rounder = 3<<22 + 127 // adding it leaves n's biased exponent in the low bits
		ln2High = 355.0 / 512 // has so few bits that n·ln2High is exact
	)
	x = b.larger(b.num(-87), x)
	shifted := b.fma(x, b.num(math.Log2E), b.num(rounder))
	n := b.sub(shifted, b.num(rounder))
	r := b.fma(n, b.num(ln2High-math.Ln2), b.fma(n, b.num(-ln2High), x))
	series := b.polynomial(r, 0.00829030611, 0.0418979754, 0.166676366, 0.499991492, 0.999999707, 1)
	return b.mul(series, b.do("toExponent", shifted))
}

// log1p is for x in [0, 1]. The polynomial is a least-squares fit to log(1+x)/x at Chebyshev points, within 4e-8.
func (b *body) log1p(x *node) *node {
	return b.mul(x, b.polynomial(x,
		0.00525345778, -0.0295885073, 0.0783616679, -0.136747697, 0.191114311, -0.248443699, 0.333192713, -0.499995015, 0.999999971))
}

// splitBinary writes x ≥ 1 as 2^twos·(1 + fraction).
func (b *body) splitBinary(x *node) (twos, fraction *node) {
	twos = b.sub(b.do("or", b.do("fromExponent", x), b.num(1<<23)), b.num(1<<23+127))
	return twos, b.sub(b.do("or", b.do("and", x, b.pattern(1<<23-1)), b.num(1)), b.num(1))
}

// log is for x ≥ 1, and passes a NaN on.
func (b *body) log(x *node) *node {
	twos, fraction := b.splitBinary(x)
	return b.fma(x, b.num(0), b.fma(twos, b.num(math.Ln2), b.log1p(fraction)))
}
