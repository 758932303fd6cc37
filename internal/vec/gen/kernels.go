package main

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
	{"AddScaledOrKeep", "dst array; a lanes; x array",
		"is AddScaled, but keeps dst where a is 0 even if x is infinite, as skipping the call would.", func(b *body) {
			a, dst := b.load("a"), b.load("dst")
			b.store("dst", b.ifEqual(a, b.num(0), dst, b.fma(a, b.load("x"), dst)))
		}},
	{"Mix", "dst array; a lanes; x array; b lanes; y array", "sets dst = a·x + b·y.", func(b *body) {
		b.store("dst", b.fma(b.load("b"), b.load("y"), b.mul(b.load("a"), b.load("x"))))
	}},
	{"MixSquare", "dst array; a b lanes; x array", "sets dst = a·dst + b·x².", func(b *body) {
		x := b.load("x")
		b.store("dst", b.fma(b.mul(b.load("b"), x), x, b.mul(b.load("a"), b.load("dst"))))
	}},
	{"AddOverRoot", "dst array; a lanes; x array; b lanes; y array; inside outside lanes",
		"sets dst += a·x / (sqrt(b·y + inside) + outside).", func(b *body) {
			root := b.add(b.sqrt(b.fma(b.load("b"), b.load("y"), b.load("inside"))), b.load("outside"))
			b.store("dst", b.fma(b.load("a"), b.div(b.load("x"), root), b.load("dst")))
		}},
	{"MulRootRatio", "dst x y array; eps lanes", "sets dst *= sqrt((x + eps) / (y + eps)).", func(b *body) {
		eps := b.load("eps")
		b.store("dst", b.mul(b.load("dst"), b.sqrt(b.div(b.add(b.load("x"), eps), b.add(b.load("y"), eps)))))
	}},
	{"Standardize", "x array; mean scale lanes", "sets x = (x − mean)·scale, or 0 where x is NaN.", func(b *body) {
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
	{"LogitLoss", "z y loss hits array; scale scalar",
		"adds the cross-entropy of logit z for label y (0 or 1) to loss, counts a right answer in hits,\n" +
			"// and replaces z with scale times the derivative.", func(b *body) {
			z, y, zero, one := b.load("z"), b.load("y"), b.num(0), b.num(1)
			b.accumulate("hits", b.ifLess(zero, z, y, b.sub(one, y)))
			sign := b.fma(y, b.num(-2), one)
			wrong := b.mul(z, sign)
			e := b.exp(b.do("or", z, b.pattern(1<<31)))
			b.accumulate("loss", b.add(b.larger(zero, wrong), b.log1p(e)))
			chance := b.div(b.ifLess(wrong, zero, e, one), b.add(e, one))
			b.store("z", b.mul(chance, b.mul(sign, b.load("scale"))))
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
