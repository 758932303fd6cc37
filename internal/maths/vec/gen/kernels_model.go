package main

import "math"

// modelKernels are those that models and their losses are written on.
var modelKernels = []kernel{
	{
		name:     "Standardize",
		operands: "x mean scale array",
		doc:      "sets x = (x − mean)·scale, or 0 where x is NaN.",
		body: func(b *body) {
			x := b.load("x")
			standard := b.mul(b.sub(x, b.load("mean")), b.load("scale"))
			b.store("x", b.ifEqual(x, x, standard, b.num(0)))
		},
	},
	{
		name:     "SquaredError",
		operands: "z y loss array; scale scalar",
		doc:      "adds (z − y)² to loss, and replaces z with scale times its derivative.",
		body: func(b *body) {
			residual := b.sub(b.load("z"), b.load("y"))
			b.store("loss", b.fma(residual, residual, b.load("loss")))
			b.store("z", b.mul(b.add(residual, residual), b.load("scale")))
		},
	},
	// This is a pass of its own because a processor overlaps few rounds of one long chain of operations.
	{
		name:     "LogitOdds",
		operands: "odds z array",
		doc:      "sets odds = exp(−|z|), which are those of the less likely label.",
		body: func(b *body) {
			negative := b.do(opOr, b.load("z"), b.pattern(signBit))
			b.store("odds", b.exp(negative))
		},
	},
	{
		name:     "LogitSlope",
		operands: "z odds y loss excess array; scale scalar",
		doc: "counts the cross-entropy of logit z for label y (0 or 1), " +
			"and replaces z with scale times the derivative.\n" +
			"// The sum so far is loss + log(1 + excess), and excess can take 127 terms before it overflows.",
		body: func(b *body) {
			terms := b.logitLoss(b.load("z"), b.load("y"))
			chanceOfWrong := b.div(b.ifSignSet(terms.wrongLogit, terms.odds, b.num(1)), terms.onePlusOdds)
			b.store("z", b.mul(chanceOfWrong, b.flip(b.load("scale"), terms.sign)))
		},
	},
	{
		name:     "LogitScore",
		operands: "z odds y loss excess hits array",
		doc:      "counts the loss as LogitSlope does, and a right answer in hits.",
		body: func(b *body) {
			z := b.load("z")
			y := b.load("y")
			b.accumulate("hits", b.ifLess(b.num(0), z, y, b.sub(b.num(1), y)))
			b.logitLoss(z, y)
		},
	},
	{
		name:     "AddLog1p",
		operands: "dst x array",
		doc:      "sets dst += log(1 + x), for x ≥ 0, and then x = 0.",
		body: func(b *body) {
			x := b.load("x")
			one := b.num(1)
			exponent, fraction := b.splitBinary(b.add(x, one))
			// Below 1 the fraction is x itself, but for the digits that adding 1 has lost.
			b.accumulate("dst", b.fma(exponent, b.num(math.Ln2), b.log1p(b.ifLess(x, one, x, fraction))))
			b.store("x", b.num(0))
		},
	},
	{
		name:     "SoftmaxTop",
		operands: "z top guess array; class scalar",
		doc:      "raises top to the logits z of one class, and sets guess to the class where it does.",
		body: func(b *body) {
			z := b.load("z")
			top := b.load("top")
			b.store("guess", b.ifLess(top, z, b.load("class"), b.load("guess")))
			b.store("top", b.larger(top, z))
		},
	},
	{
		name:     "SoftmaxExp",
		operands: "z y top total loss array; class scalar",
		doc:      "replaces z with exp(z − top) and adds that to total. Where y is the class, it adds top − z to loss.",
		body: func(b *body) {
			shifted := b.sub(b.load("z"), b.load("top"))
			loss := b.load("loss")
			b.store("loss", b.ifEqual(b.load("y"), b.load("class"), b.sub(loss, shifted), loss))
			exp := b.exp(shifted)
			b.store("z", exp)
			b.accumulate("total", exp)
		},
	},
	{
		name:     "SoftmaxLog",
		operands: "total y guess loss hits array",
		doc:      "adds log(total) to loss, counts a right guess in hits, and inverts total.",
		body: func(b *body) {
			total := b.load("total")
			one := b.num(1)
			b.accumulate("loss", b.log(total))
			b.accumulate("hits", b.ifEqual(b.load("y"), b.load("guess"), one, b.num(0)))
			b.store("total", b.div(one, total))
		},
	},
	{
		name:     "SoftmaxSlope",
		operands: "z y inverse array; class scale scalar",
		doc:      "sets z = scale·(z·inverse − 1) where y is the class, and scale·z·inverse elsewhere.",
		body: func(b *body) {
			minusLabel := b.ifEqual(b.load("y"), b.load("class"), b.num(-1), b.num(0))
			b.store("z", b.mul(b.fma(b.load("z"), b.load("inverse"), minusLabel), b.load("scale")))
		},
	},
}

// logitTerms are the parts of the logistic loss that its derivative needs too.
type logitTerms struct {
	sign        *node // set where the label is 1
	wrongLogit  *node // the logit of the other label
	odds        *node
	onePlusOdds *node
}

// logitLoss counts max(0, wrongLogit) + log(1 + odds).
// It multiplies the terms 1 + odds together in 1 + excess, which saves a logarithm for each.
func (b *body) logitLoss(z, y *node) logitTerms {
	var terms logitTerms
	terms.sign = b.signFor(y)
	terms.wrongLogit = b.flip(z, terms.sign)
	b.accumulate("loss", b.larger(b.num(0), terms.wrongLogit))
	terms.odds = b.load("odds")
	terms.onePlusOdds = b.add(terms.odds, b.num(1))
	b.store("excess", b.fma(b.load("excess"), terms.onePlusOdds, terms.odds))
	return terms
}
