package main

import "slices"

var kernels = slices.Concat(updateKernels, modelKernels)

// updateKernels are those that update rules are written on.
var updateKernels = []kernel{
	{
		name:     "Mul",
		operands: "dst x y array",
		doc:      "sets dst = x·y.",
		body: func(b *body) {
			b.store("dst", b.mul(b.load("x"), b.load("y")))
		},
	},
	{
		name:     "Max",
		operands: "dst x array",
		doc:      "sets dst = max(dst, x).",
		body: func(b *body) {
			b.store("dst", b.larger(b.load("dst"), b.load("x")))
		},
	},
	{
		name:     "Sign",
		operands: "x array",
		doc:      "replaces each nonzero number with -1 or 1.",
		body: func(b *body) {
			x := b.load("x")
			zero := b.num(0)
			b.store("x", b.ifLess(x, zero, b.num(-1), b.ifLess(zero, x, b.num(1), x)))
		},
	},
	{
		name:     "AddScaled",
		operands: "dst array; a lanes; x array",
		doc:      "sets dst += a·x.",
		body: func(b *body) {
			b.store("dst", b.fma(b.load("a"), b.load("x"), b.load("dst")))
		},
	},
	{
		name:     "Decay",
		operands: "grad array; decay lanes; w array",
		doc: "sets grad += decay·w. " +
			"Where decay is 0 it keeps grad even if w is infinite, as skipping the call would.",
		body: func(b *body) {
			g := b.load("grad")
			b.store("grad", b.ifEqual(b.load("decay"), b.num(0), g, b.fma(b.load("decay"), b.load("w"), g)))
		},
	},
	{
		name:     "Mix",
		operands: "dst array; a lanes; x array; b lanes; y array",
		doc:      "sets dst = a·x + b·y.",
		body: func(b *body) {
			b.store("dst", b.mix("a", b.load("x"), "b", b.load("y")))
		},
	},
	{
		name:     "MixSquare",
		operands: "dst array; a b lanes; x array",
		doc:      "sets dst = a·dst + b·x².",
		body: func(b *body) {
			b.store("dst", b.mixSquare("a", b.load("dst"), "b", b.load("x")))
		},
	},
	{
		name:     "AddOverRoot",
		operands: "dst array; a lanes; x array; b lanes; y array; inside outside lanes",
		doc:      "sets dst += a·x / (sqrt(b·y + inside) + outside).",
		body: func(b *body) {
			b.store("dst", b.addOverRoot(b.load("dst"), b.load("x"), b.load("y")))
		},
	},
	// The two most used rules, sgd and adam, get their passes joined into one.
	{
		name:     "DecayAddScaled",
		operands: "w array; a lanes; grad array; decay lanes",
		doc:      "sets w += a·(grad + decay·w).",
		body: func(b *body) {
			w := b.load("w")
			b.store("w", b.fma(b.load("a"), b.decayedGradient(w), w))
		},
	},
	{
		name:     "DecayMixAddOverRoot",
		operands: "w grad m s array; decay old1 fresh1 old2 fresh2 a b inside outside lanes",
		doc:      "is Mix of grad + decay·w into m, MixSquare of it into s, and then AddOverRoot of m and s.",
		body: func(b *body) {
			w := b.load("w")
			g := b.decayedGradient(w)
			m := b.mix("old1", b.load("m"), "fresh1", g)
			b.store("m", m)
			s := b.mixSquare("old2", b.load("s"), "fresh2", g)
			b.store("s", s)
			b.store("w", b.addOverRoot(w, m, s))
		},
	},
	{
		name:     "MulRootRatio",
		operands: "dst x y array; eps lanes",
		doc:      "sets dst *= sqrt((x + eps) / (y + eps)).",
		body: func(b *body) {
			eps := b.load("eps")
			dst := b.load("dst")
			ratio := b.div(b.add(b.load("x"), eps), b.add(b.load("y"), eps))
			b.store("dst", b.mul(dst, b.sqrt(ratio)))
		},
	},
}

func (b *body) decayedGradient(w *node) *node { return b.fma(b.load("decay"), w, b.load("grad")) }

// mix is ofX·x + ofY·y, for the coefficients with those names.
func (b *body) mix(ofX string, x *node, ofY string, y *node) *node {
	return b.fma(b.load(ofY), y, b.mul(b.load(ofX), x))
}

// mixSquare is ofX·x + ofY·y².
func (b *body) mixSquare(ofX string, x *node, ofY string, y *node) *node {
	return b.fma(b.mul(b.load(ofY), y), y, b.mul(b.load(ofX), x))
}

func (b *body) addOverRoot(dst, x, y *node) *node {
	root := b.sqrt(b.fma(b.load("b"), y, b.load("inside")))
	divisor := b.add(root, b.load("outside"))
	return b.fma(b.load("a"), b.div(x, divisor), dst)
}
