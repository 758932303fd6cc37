package optim

import (
	"math"

	"github.com/sweep/sweep/param"
)

// prodigy (Mishchenko and Defazio, 2024) is adamw whose rate is lr times d, an estimate of the distance from the
// start to the solution. It follows Optax, but adds up how far each weight has fallen, where Optax subtracts
// the weight from its start: the first moves are too small for a difference of float32s.
var prodigy = Rule{
	Name: "prodigy",
	Help: "adamw that finds its own rate",
	Params: []param.Def{
		rateParam(1), beta1Param, beta2Param, epsParam(1e-8),
		{Name: "d0", Help: "first estimate of the distance", Default: 1e-6, Numbers: validDistances},
		{Name: "d_coef", Help: "factor of later estimates", Default: 1.0, Numbers: param.Positive},
	},
	OwnDecay: true,
	Build:    buildProdigy,
}

// validDistances keeps the square of d·g within a float32.
var validDistances = param.Interval{Min: 1e-10, Max: 1e6}

func buildProdigy(b *Builder) Update {
	d := b.scalarState(b.Param("d0"))
	numerator := b.scalarState(b.constant(0))
	rate := b.product(b.product(b.Rate(), d), b.fromSequence(adamCorrection, "beta1", "beta2"))
	floor := b.constant(0)
	terms := Terms{"d": d, "rate": rate, "floor": floor}

	b.namedState("fallen")
	sumGains := b.newSum(b.namedScratch("gain"), b.Layers(), withBiases)
	sumSizes := b.newSum(b.namedScratch("size"), b.Layers(), withBiases)
	measure := b.inChunks(b.Equations(`
		m = beta1*m + (1-beta1)*d*g
		s = beta2*s + (1-beta2)*d*d*g*g
		r = sqrt(beta2)*r + rate*d*g
		size = abs(r)
		gain = g*fallen
	`, terms))
	descend := b.inChunks(b.Equations(`
		u = rate * (m/(sqrt(s) + floor) + weight_decay*w)
		w -= u
		fallen += u
	`, terms))

	beta3 := b.Fixed(func(config param.Values) float64 { return math.Sqrt(config.Float("beta2")) })
	factor := b.Param("d_coef")
	eps := b.Param("eps")
	return func(c Chunk) {
		measure(c)
		gains := sumGains()
		for lane, size := range sumSizes() {
			// The conversions keep Go from fusing on arm64.
			numerator[lane] = float32(beta3[lane]*numerator[lane]) + float32(rate[lane]*d[lane]*gains[lane])
			if estimate := factor[lane] * numerator[lane] / size; estimate > d[lane] {
				d[lane] = estimate
			}
			floor[lane] = d[lane] * eps[lane]
		}
		descend(c)
	}
}

// adamCorrection is sqrt(1 − beta2^t) / (1 − beta1^t).
func adamCorrection(config param.Values) sequence {
	nextPower1 := powers(config.Float("beta1"))
	nextPower2 := powers(config.Float("beta2"))
	return func(int) float64 { return math.Sqrt(1-nextPower2()) / (1 - nextPower1()) }
}
