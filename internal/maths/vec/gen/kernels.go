package main

import "math"

var kernels = []kernel{
	{"Mul", "dst x y array", "sets dst = x·y.", func(b *body) {
		b.store("dst", b.mul(b.load("x"), b.load("y")))
	}},
	{"Max", "dst x array", "sets dst = max(dst, x).", func(b *body) {
		b.store("dst", b.larger(b.load("dst"), b.load("x")))
	}},
	{"Sign", "x array", "replaces each nonzero number with -1 or 1.", func(b *body) {
		x, zero := b.load("x"), b.num(0)
		b.store("x", b.ifLess(x, zero, b.num(-1), b.ifLess(zero, x, b.num(1), x)))
	}},
	{"AddScaled", "dst array; a lanes; x array", "sets dst += a·x.", func(b *body) {
		b.store("dst", b.fma(b.load("a"), b.load("x"), b.load("dst")))
	}},
	{"Decay", "grad array; decay lanes; w array",
		"sets grad += decay·w. Where decay is 0 it keeps grad even if w is infinite, as skipping the call would.", func(b *body) {
			g := b.load("grad")
			b.store("grad", b.ifEqual(b.load("decay"), b.num(0), g, b.fma(b.load("decay"), b.load("w"), g)))
		}},
	{"Mix", "dst array; a lanes; x array; b lanes; y array", "sets dst = a·x + b·y.", func(b *body) {
		b.store("dst", b.mix("a", b.load("x"), "b", b.load("y")))
	}},
	{"MixSquare", "dst array; a b lanes; x array", "sets dst = a·dst + b·x².", func(b *body) {
		b.store("dst", b.mixSquare("a", b.load("dst"), "b", b.load("x")))
	}},
	{"AddOverRoot", "dst array; a lanes; x array; b lanes; y array; inside outside lanes",
		"sets dst += a·x / (sqrt(b·y + inside) + outside).", func(b *body) {
			b.store("dst", b.addOverRoot(b.load("dst"), b.load("x"), b.load("y")))
		}},
	// The two most used rules get their passes joined into one, which hides the rest behind the division.
	{"DecayAddScaled", "w array; a lanes; grad array; decay lanes", "sets w += a·(grad + decay·w).", func(b *body) {
		w := b.load("w")
		b.store("w", b.fma(b.load("a"), b.decayed(w), w))
	}},
	{"DecayMixAddOverRoot", "w grad m s array; decay old1 fresh1 old2 fresh2 a b inside outside lanes",
		"is Mix of grad + decay·w into m, MixSquare of it into s, and then AddOverRoot of m and s.", func(b *body) {
			w := b.load("w")
			g := b.decayed(w)
			m := b.mix("old1", b.load("m"), "fresh1", g)
			b.store("m", m)
			s := b.mixSquare("old2", b.load("s"), "fresh2", g)
			b.store("s", s)
			b.store("w", b.addOverRoot(w, m, s))
		}},
	{"MulRootRatio", "dst x y array; eps lanes", "sets dst *= sqrt((x + eps) / (y + eps)).", func(b *body) {
		eps := b.load("eps")
		b.store("dst", b.mul(b.load("dst"), b.sqrt(b.div(b.add(b.load("x"), eps), b.add(b.load("y"), eps)))))
	}},
	{"Standardize", "x mean scale array", "sets x = (x − mean)·scale, or 0 where x is NaN.", func(b *body) {
		x := b.load("x")
		b.store("x", b.ifEqual(x, x, b.mul(b.sub(x, b.load("mean")), b.load("scale")), b.num(0)))
	}},
	{"Rectify", "x array", "sets negative numbers to 0.", func(b *body) {
		b.store("x", b.larger(b.num(0), b.load("x")))
	}},
	{"KeepActive", "dst x array", "sets dst to 0 where x is not positive.", func(b *body) {
		zero := b.num(0)
		b.store("dst", b.ifLess(zero, b.load("x"), b.load("dst"), zero))
	}},
	{"SquaredError", "z y loss array; scale scalar",
		"adds (z − y)² to loss, and replaces z with scale times its derivative.", func(b *body) {
			miss := b.sub(b.load("z"), b.load("y"))
			b.store("loss", b.fma(miss, miss, b.load("loss")))
			b.store("z", b.mul(b.add(miss, miss), b.load("scale")))
		}},
	// This is a pass of its own because a processor overlaps few rounds of one long chain of operations.
	{"LogitOdds", "odds z array", "sets odds = exp(−|z|), which are those of the less likely label.", func(b *body) {
		b.store("odds", b.exp(b.do("or", b.load("z"), b.pattern(1<<31))))
	}},
	{"LogitSlope", "z odds y loss excess array; scale scalar",
		"counts the cross-entropy of logit z for label y (0 or 1), and replaces z with scale times the derivative.\n" +
			"// The sum so far is loss + log(1 + excess), and excess can take 127 terms before it overflows.", func(b *body) {
			sign, wrong, odds, total := b.logitLoss(b.load("z"), b.load("y"))
			chance := b.div(b.ifSignSet(wrong, odds, b.num(1)), total)
			b.store("z", b.mul(chance, b.flip(b.load("scale"), sign)))
		}},
	{"LogitScore", "z odds y loss excess hits array", "counts the loss as LogitSlope does, and a right answer in hits.", func(b *body) {
		z, y := b.load("z"), b.load("y")
		b.accumulate("hits", b.ifLess(b.num(0), z, y, b.sub(b.num(1), y)))
		b.logitLoss(z, y)
	}},
	{"AddLog1p", "dst x array", "sets dst += log(1 + x), for x ≥ 0, and then x = 0.", func(b *body) {
		x, one := b.load("x"), b.num(1)
		twos, fraction := b.splitBinary(b.add(x, one))
		b.accumulate("dst", b.fma(twos, b.num(math.Ln2), b.log1p(b.ifLess(x, one, x, fraction))))
		b.store("x", b.num(0))
	}},
	{"SoftmaxTop", "z top guess array; class scalar",
		"raises top to the logits z of one class, and sets guess to the class where it does.", func(b *body) {
			z, top := b.load("z"), b.load("top")
			b.store("guess", b.ifLess(top, z, b.load("class"), b.load("guess")))
			b.store("top", b.larger(top, z))
		}},
	{"SoftmaxExp", "z y top total loss array; class scalar",
		"replaces z with exp(z − top) and adds that to total. Where y is the class, it adds top − z to loss.", func(b *body) {
			below, loss := b.sub(b.load("z"), b.load("top")), b.load("loss")
			b.store("loss", b.ifEqual(b.load("y"), b.load("class"), b.sub(loss, below), loss))
			e := b.exp(below)
			b.store("z", e)
			b.accumulate("total", e)
		}},
	{"SoftmaxLog", "total y guess loss hits array",
		"adds log(total) to loss, counts a right guess in hits, and inverts total.", func(b *body) {
			total, one := b.load("total"), b.num(1)
			b.accumulate("loss", b.log(total))
			b.accumulate("hits", b.ifEqual(b.load("y"), b.load("guess"), one, b.num(0)))
			b.store("total", b.div(one, total))
		}},
	{"SoftmaxSlope", "z y inverse array; class scale scalar",
		"sets z = scale·(z·inverse − 1) where y is the class, and scale·z·inverse elsewhere.", func(b *body) {
			label := b.ifEqual(b.load("y"), b.load("class"), b.num(-1), b.num(0))
			b.store("z", b.mul(b.fma(b.load("z"), b.load("inverse"), label), b.load("scale")))
		}},
}

func (b *body) decayed(w *node) *node { return b.fma(b.load("decay"), w, b.load("grad")) }

func (b *body) mix(ofX string, x *node, ofY string, y *node) *node {
	return b.fma(b.load(ofY), y, b.mul(b.load(ofX), x))
}

func (b *body) mixSquare(ofX string, x *node, ofY string, y *node) *node {
	return b.fma(b.mul(b.load(ofY), y), y, b.mul(b.load(ofX), x))
}

func (b *body) addOverRoot(dst, x, y *node) *node {
	root := b.add(b.sqrt(b.fma(b.load("b"), y, b.load("inside"))), b.load("outside"))
	return b.fma(b.load("a"), b.div(x, root), dst)
}

// logitLoss adds max(0, wrong) + log(1 + odds). It multiplies the terms 1 + odds together, which saves a logarithm each.
func (b *body) logitLoss(z, y *node) (sign, wrong, odds, total *node) {
	sign = b.signFor(y)
	wrong = b.flip(z, sign)
	b.accumulate("loss", b.larger(b.num(0), wrong))
	odds = b.load("odds")
	total = b.add(odds, b.num(1))
	b.store("excess", b.fma(b.load("excess"), total, odds))
	return sign, wrong, odds, total
}
