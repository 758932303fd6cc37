package main

import "slices"

var kernels = slices.Concat(primitiveKernels, fusedKernels(), modelKernels, activationKernels)

// primitiveKernels are those that any formula can be run on, and that an optimizer calls by itself.
var primitiveKernels = []kernel{
	binaryKernel("Add", "x + y", opAdd),
	binaryKernel("Sub", "x − y", opSub),
	binaryKernel("Mul", "x·y", opMul),
	binaryKernel("Div", "x / y", opDiv),
	unaryKernel("Sqrt", "the square root of x", (*body).sqrt),
	unaryKernel("Abs", "|x|", (*body).abs),
	unaryKernel("Sign", "−1, 0 or 1, by the sign of x", (*body).sign),
	{
		name:     "MulAdd",
		operands: "dst x y z array",
		doc:      "sets dst = x·y + z.",
		body: func(b *body) {
			b.store("dst", b.fma(b.load("x"), b.load("y"), b.load("z")))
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
		name:     "Repeat",
		operands: "dst array; a lanes",
		doc:      "sets dst = a.",
		body: func(b *body) {
			b.store("dst", b.load("a"))
		},
	},
	{
		name:     "Scale",
		operands: "x array; a lanes",
		doc:      "sets x = a·x.",
		body: func(b *body) {
			b.store("x", b.mul(b.load("a"), b.load("x")))
		},
	},
	{
		name:     "Shift",
		operands: "x array; a scalar",
		doc:      "sets x += a.",
		body: func(b *body) {
			b.accumulate("x", b.load("a"))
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
}

func binaryKernel(name, result string, op operation) kernel {
	return kernel{
		name:     name,
		operands: "dst x y array",
		doc:      "sets dst = " + result + ".",
		body:     func(b *body) { b.store("dst", b.do(op, b.load("x"), b.load("y"))) },
	}
}

func unaryKernel(name, result string, function func(*body, *node) *node) kernel {
	return kernel{
		name:     name,
		operands: "dst x array",
		doc:      "sets dst to " + result + ".",
		body:     func(b *body) { b.store("dst", function(b, b.load("x"))) },
	}
}
