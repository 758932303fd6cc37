package main

import "math"

// activationKernels act on the units of a hidden layer.
var activationKernels = []kernel{
	{
		name:     "Rectify",
		operands: "x array",
		doc:      "sets negative numbers to 0.",
		body: func(b *body) {
			b.store("x", b.larger(b.num(0), b.load("x")))
		},
	},
	{
		name:     "KeepActive",
		operands: "dst x array",
		doc:      "sets dst to 0 where x is not positive.",
		body: func(b *body) {
			zero := b.num(0)
			b.store("dst", b.ifLess(zero, b.load("x"), b.load("dst"), zero))
		},
	},
	{
		name:     "Tanh",
		operands: "x slope array",
		doc:      "replaces x with its hyperbolic tangent, and sets slope to the derivative.",
		body: func(b *body) {
			tanh := b.tanh(b.load("x"))
			b.store("x", tanh)
			b.store("slope", b.sub(b.num(1), b.mul(tanh, tanh)))
		},
	},
	{
		name:     "Gelu",
		operands: "x slope array",
		doc:      "replaces x with x·Φ(x), for the normal distribution Φ, and sets slope to the derivative.",
		body: func(b *body) {
			x := b.load("x")
			bell := b.exp(b.mul(b.mul(x, x), b.num(-0.5)))
			tail := b.mul(b.tailOverBell(b.abs(x)), bell)
			below := b.ifLess(x, b.num(0), tail, b.sub(b.num(1), tail))
			b.store("x", b.mul(x, below))
			density := b.mul(bell, b.num(1/(math.Sqrt2*math.SqrtPi)))
			b.store("slope", b.fma(x, density, below))
		},
	},
	{
		name:     "Drop",
		operands: "x draw array; share scale lanes",
		doc:      "sets x to 0 where draw is below share, and to scale·x elsewhere.",
		body: func(b *body) {
			kept := b.mul(b.load("scale"), b.load("x"))
			b.store("x", b.ifLess(b.load("draw"), b.load("share"), b.num(0), kept))
		},
	},
}

// tanh takes Taylor's series near 0, where 1 − exp(−2|x|) would lose its digits.
func (b *body) tanh(x *node) *node {
	const seriesBelow = 0.25
	size := b.abs(x)
	decay := b.exp(b.mul(size, b.num(-2)))
	far := b.div(b.sub(b.num(1), decay), b.add(b.num(1), decay))
	near := b.mul(size, b.polynomial(b.mul(x, x), -17.0/315, 2.0/15, -1.0/3, 1))
	return b.flip(b.ifLess(size, b.num(seriesBelow), near, far), b.do(opAnd, x, b.pattern(signBit)))
}

// tailOverBell is (1 − Φ(x)) / exp(−x²/2), for x ≥ 0. It is formula 7.1.26 of Abramowitz and Stegun's
// Handbook of Mathematical Functions, which gives Φ within 1e-7.
func (b *body) tailOverBell(x *node) *node {
	t := b.div(b.num(1), b.fma(x, b.num(0.3275911/math.Sqrt2), b.num(1)))
	return b.mul(t, b.polynomial(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2))
}
