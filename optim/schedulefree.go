package optim

import "github.com/sweep/sweep/param"

// scheduleFree (Defazio et al., 2024) is the AdamW form, as in Optax. The point z descends, x is the average of
// its path and the result of training, and the gradient is taken between the two, at w.
var scheduleFree = Rule{
	Name: "schedule-free",
	Help: "adamw that averages its weights in place of a schedule",
	Params: []param.Def{
		rateParam(0.0025),
		{Name: "beta1", Help: "share of the average in w", Default: 0.9, Numbers: param.Fraction},
		beta2Param,
		epsParam(1e-8),
	},
	OwnDecay: true,
	Build: func(b *Builder) Update {
		b.stateFromWeights("z")
		b.optimizer.average = b.stateFromWeights("x")
		return b.Equations(`
			s = beta2*s + (1-beta2)*g*g
			z -= lr * (g/(sqrt(unbias(beta2)*s) + eps) + weight_decay*w)
			x += share*(z-x)
			w = z + beta1*(x-z)
		`, Terms{"share": shareOfAverage(b)})
	},
}

// shareOfAverage returns this step's share of the average. Each step weighs the square of the highest rate so far.
// As in Optax, those rates are taken one step ahead, which matters during a warm-up.
func shareOfAverage(b *Builder) Coefficient {
	descents := b.scheduledDescent(1)
	share := b.constant(0)
	weights := make([]float64, b.lanes)
	totals := make([]float64, b.lanes)
	b.beforeStep(func(int) {
		for lane, descent := range descents {
			if square := float64(descent) * float64(descent); square > weights[lane] {
				weights[lane] = square
			}
			totals[lane] += weights[lane]
			if totals[lane] > 0 {
				share[lane] = float32(weights[lane] / totals[lane])
			}
		}
	})
	return share
}
