package optim

import (
	"math"
	"slices"

	"github.com/sweep/sweep/param"
)

var floorParam = param.Def{Name: "lr_min", Help: "rate at the end", Default: 0.0, Numbers: param.NonNegative}

var scheduleParam = param.Def{
	Name: "schedule", Help: "how the rate changes", Default: "constant",
	Choices: []param.Choice{
		{Name: "constant", Help: "lr throughout"},
		{Name: "linear", Help: "a straight line from lr to lr_min", Params: []param.Def{floorParam}},
		{Name: "cosine", Help: "half a cosine from lr to lr_min", Params: []param.Def{floorParam}},
		{Name: "step", Help: "lr·decay^floor(epoch / decay_every)", Params: []param.Def{
			{Name: "decay", Help: "factor of each drop", Default: 0.9, Numbers: param.Interval{Max: 1}},
			{Name: "decay_every", Help: "epochs between drops", Default: 1.0, Numbers: param.Integers(1, 1e9)},
		}},
	},
}

var warmupParam = param.Def{Name: "warmup", Help: "updates over which the rate rises from zero", Default: 0.0, Numbers: param.Integers(0, 1e12)}

// share returns the weight of lr in the rate of update t; lr_min has the rest.
func (l Length) share(p param.Values) sequence {
	progress := func(t int) float64 { return min(1, float64(t-1)/float64(l.Epochs*l.StepsPerEpoch)) }
	switch p["schedule"] {
	case "linear":
		return func(t int) float64 { return 1 - progress(t) }
	case "cosine":
		return func(t int) float64 { return (1 + math.Cos(math.Pi*progress(t))) / 2 }
	case "step":
		drop, every, factor := powers(p.Float("decay")), p.Int("decay_every")*l.StepsPerEpoch, 1.0
		return func(t int) float64 {
			if t > 1 && (t-1)%every == 0 {
				factor = drop()
			}
			return factor
		}
	}
	return func(int) float64 { return 1 }
}

func warmup(p param.Values) sequence {
	updates := max(1, p.Float("warmup"))
	return func(t int) float64 { return min(1, float64(t)/updates) }
}

// scheduledDescent returns the coefficient that is minus the rate of the current update.
func (o *Optimizer) scheduledDescent() []float32 {
	descent := o.fixed(func(p param.Values) float64 { return -p.Float("lr") })
	if !o.uses("warmup") && !slices.ContainsFunc(o.lanes, func(p param.Values) bool { return p["schedule"] != "constant" }) {
		return descent
	}
	shares, shareOf := o.shared(o.length.share, "schedule", "decay", "decay_every")
	warmths, warmthOf := o.shared(warmup, "warmup")
	var first, last []float64
	for i := range descent {
		p := o.lanes[min(i, len(o.lanes)-1)]
		first, last = append(first, p.Float("lr")), append(last, p.Float("lr_min"))
	}
	o.ticks = append(o.ticks, func(int) {
		for i := range descent {
			share := shares[shareOf[i]]
			descent[i] = -float32(warmths[warmthOf[i]] * (share*first[i] + (1-share)*last[i]))
		}
	})
	return descent
}
