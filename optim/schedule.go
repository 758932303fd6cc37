package optim

import (
	"math"
	"slices"

	"github.com/sweep/sweep/param"
)

var scheduleParams = []param.Def{
	{
		Name:    "schedule",
		Help:    "how the rate changes",
		Default: "constant",
		Choices: []param.Choice{
			{Name: "constant", Help: "lr throughout"},
			{Name: "linear", Help: "a straight line from lr to lr_min", Params: []param.Def{minRateParam}},
			{Name: "cosine", Help: "half a cosine from lr to lr_min", Params: []param.Def{minRateParam}},
			{Name: "step", Help: "lr·decay^floor(epoch / decay_every)", Params: stepParams},
			{Name: "wsd", Help: "warm up, hold lr, then a straight line to lr_min", Params: wsdParams},
		},
	},
	{
		Name:    "warmup",
		Help:    "updates over which the rate rises from zero; below 1, their share of training",
		Default: 0.0,
		Numbers: param.Interval{Max: 1e12, Whole: true, Shares: true},
	},
}

var minRateParam = param.Def{Name: "lr_min", Help: "rate at the end", Default: 0.0, Numbers: param.NonNegative}

var stepParams = []param.Def{
	{Name: "decay", Help: "factor of each drop", Default: 0.9, Numbers: param.Interval{Max: 1}},
	{Name: "decay_every", Help: "epochs between drops", Default: 1.0, Numbers: param.Integers(1, 1e9)},
}

var wsdParams = []param.Def{
	minRateParam,
	{
		Name:    "decay_share",
		Help:    "last part of training, in which the rate falls",
		Default: 0.2,
		Numbers: param.Interval{Max: 1, OpenMin: true},
	},
}

// scheduledDescent returns minus the rate of the current step, or of one so many steps ahead.
func (b *Builder) scheduledDescent(ahead int) Coefficient {
	descent := b.Fixed(func(config param.Values) float64 { return -config.Float("lr") })
	if !slices.ContainsFunc(b.configs, rateChanges) {
		return descent
	}
	shares := b.follow(shifted(b.length.schedule, ahead), "schedule", "decay", "decay_every", "decay_share")
	warmups := b.follow(shifted(b.length.warmup, ahead), "warmup")
	first := make([]float64, b.lanes)
	last := make([]float64, b.lanes)
	for lane := range b.lanes {
		first[lane] = b.config(lane).Float("lr")
		last[lane] = b.config(lane).Float("lr_min")
	}
	b.beforeStep(func(int) {
		for lane := range descent {
			share := shares.at(lane)
			rate := float64(share*first[lane]) + float64((1-share)*last[lane]) // converted so that arm64 does not fuse
			descent[lane] = -float32(warmups.at(lane) * rate)
		}
	})
	return descent
}

func rateChanges(config param.Values) bool {
	return config["schedule"] != "constant" || config.Float("warmup") != 0
}

// schedule returns the share of lr in each step's rate; lr_min has the rest.
func (l Length) schedule(config param.Values) sequence {
	switch config["schedule"] {
	case "linear":
		return func(t int) float64 { return 1 - l.progress(t) }
	case "cosine":
		return func(t int) float64 { return (1 + math.Cos(math.Pi*l.progress(t))) / 2 }
	case "wsd":
		decayShare := config.Float("decay_share")
		return func(t int) float64 { return min(1, (1-l.progress(t))/decayShare) }
	case "step":
		return stepDecay(config.Float("decay"), config.Int("decay_every")*l.StepsPerEpoch)
	}
	return func(int) float64 { return 1 }
}

// progress returns the part of training that is done before step t.
func (l Length) progress(t int) float64 {
	return min(1, float64(t-1)/float64(l.steps()))
}

func stepDecay(decay float64, stepsPerDrop int) sequence {
	nextPower := powers(decay)
	share := 1.0
	return func(t int) float64 {
		if t > 1 && (t-1)%stepsPerDrop == 0 {
			share = nextPower()
		}
		return share
	}
}

// warmup returns the factor that rises in a straight line to 1.
func (l Length) warmup(config param.Values) sequence {
	steps := config.Float("warmup")
	if warmsUpByShare(config) {
		steps *= float64(l.steps())
	}
	steps = max(1, steps)
	return func(t int) float64 { return min(1, float64(t)/steps) }
}

func warmsUpByShare(config param.Values) bool {
	warmup := config.Float("warmup")
	return 0 < warmup && warmup < 1
}
