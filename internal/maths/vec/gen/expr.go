package main

import "math"

// An operation is what one node of a kernel does to each element.
type operation int

const (
	opLoad operation = iota
	opStore
	opConstant
	opAdd
	opSub
	opMul
	opDiv
	opFMA
	opSqrt
	opMax
	opIfLess
	opIfEqual
	opIfSignSet

	// These treat a float as its bits.
	opAnd
	opOr
	opXor
	opToSign       // shifts the exponent's lowest bit up to the sign
	opToExponent   // shifts the low bits up to the exponent
	opFromExponent // shifts the exponent down to the low bits
)

// The layout of a float32.
const (
	floatBytes   = 4
	fractionBits = 23
	exponentBits = 8
	exponentBias = 127
	signBit      = 1 << 31
)

// A node is one operation of a kernel's body.
type node struct {
	op      operation
	args    []*node
	operand string // of a load or store
	bits    uint32 // of a constant
}

// A body records operations in the order in which every instruction set performs them.
type body struct{ nodes []*node }

func (b *body) push(n *node) *node {
	b.nodes = append(b.nodes, n)
	return n
}

func (b *body) do(op operation, args ...*node) *node { return b.push(&node{op: op, args: args}) }

func (b *body) load(name string) *node { return b.push(&node{op: opLoad, operand: name}) }

func (b *body) store(name string, x *node) {
	b.push(&node{op: opStore, operand: name, args: []*node{x}})
}

func (b *body) accumulate(name string, x *node) { b.store(name, b.add(b.load(name), x)) }

func (b *body) pattern(bits uint32) *node { return b.push(&node{op: opConstant, bits: bits}) }
func (b *body) num(x float32) *node       { return b.pattern(math.Float32bits(x)) }

func (b *body) add(x, y *node) *node { return b.do(opAdd, x, y) }
func (b *body) sub(x, y *node) *node { return b.do(opSub, x, y) }
func (b *body) mul(x, y *node) *node { return b.do(opMul, x, y) }
func (b *body) div(x, y *node) *node { return b.do(opDiv, x, y) }
func (b *body) sqrt(x *node) *node   { return b.do(opSqrt, x) }

// fma is x·y + z.
func (b *body) fma(x, y, z *node) *node { return b.do(opFMA, x, y, z) }

// larger is x if x > y and otherwise y, so a NaN in y comes through.
func (b *body) larger(x, y *node) *node { return b.do(opMax, x, y) }

func (b *body) ifLess(x, y, then, otherwise *node) *node {
	return b.do(opIfLess, x, y, then, otherwise)
}

func (b *body) ifEqual(x, y, then, otherwise *node) *node {
	return b.do(opIfEqual, x, y, then, otherwise)
}

// The next three work on the sign bit, which leaves the processor's multipliers free for other work.

func (b *body) ifSignSet(x, then, otherwise *node) *node {
	return b.do(opIfSignSet, x, then, otherwise)
}

// signFor returns the sign bit if y is 1, and no bits if y is 0.
func (b *body) signFor(y *node) *node { return b.do(opToSign, y) }

// flip negates x if sign, from signFor, is set.
func (b *body) flip(x, sign *node) *node { return b.do(opXor, x, sign) }

// abs clears the sign bit. Its mask would be a NaN, which Go has no constant for.
func (b *body) abs(x *node) *node { return b.flip(x, b.do(opAnd, x, b.pattern(signBit))) }

// sign is −1 or 1, or x itself if that is 0 or NaN.
func (b *body) sign(x *node) *node {
	size := b.abs(x)
	signedOne := b.flip(b.num(1), b.do(opXor, x, size))
	return b.ifLess(b.num(0), size, signedOne, x)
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
		lowest  = -87                                // below it the result would be denormal
		rounder = 3<<(fractionBits-1) + exponentBias // adding it leaves n's biased exponent in the low bits
		ln2High = 355.0 / 512                        // has so few bits that n·ln2High is exact
	)
	x = b.larger(b.num(lowest), x)
	shifted := b.fma(x, b.num(math.Log2E), b.num(rounder))
	n := b.sub(shifted, b.num(rounder))
	r := b.fma(n, b.num(ln2High-math.Ln2), b.fma(n, b.num(-ln2High), x))
	series := b.polynomial(r, 0.00829030611, 0.0418979754, 0.166676366, 0.499991492, 0.999999707, 1)
	return b.mul(series, b.do(opToExponent, shifted))
}

// log1p is for x in [0, 1]. The polynomial is a least-squares fit to log(1+x)/x at Chebyshev points, within 4e-8.
func (b *body) log1p(x *node) *node {
	quotient := b.polynomial(x,
		0.00525345778, -0.0295885073, 0.0783616679, -0.136747697, 0.191114311,
		-0.248443699, 0.333192713, -0.499995015, 0.999999971)
	return b.mul(x, quotient)
}

// splitBinary writes x ≥ 1 as 2^exponent·(1 + fraction).
func (b *body) splitBinary(x *node) (exponent, fraction *node) {
	// The low bits of this float count in ones, so putting a whole number there adds it.
	const counter = 1 << fractionBits
	biased := b.do(opOr, b.do(opFromExponent, x), b.num(counter))
	exponent = b.sub(biased, b.num(counter+exponentBias))

	lowBits := b.do(opAnd, x, b.pattern(1<<fractionBits-1))
	onePlusFraction := b.do(opOr, lowBits, b.num(1))
	fraction = b.sub(onePlusFraction, b.num(1))
	return exponent, fraction
}

// log is for x ≥ 1.
func (b *body) log(x *node) *node {
	exponent, fraction := b.splitBinary(x)
	return b.fma(x, b.num(0), b.fma(exponent, b.num(math.Ln2), b.log1p(fraction))) // 0·x passes a NaN on
}
