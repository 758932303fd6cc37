package optim

import "github.com/sweep/sweep/param"

// The parameters that several rules share.

// defaultRate is the lr of a rule that does not declare one.
const defaultRate = 0.01

var weightDecayParam = param.Def{
	Name:    "weight_decay",
	Help:    "pull of the weights towards zero",
	Default: 0.0,
	Numbers: param.NonNegative,
}

var epsInsideParam = param.Def{Name: "eps_inside", Help: "use sqrt(s + eps) for sqrt(s) + eps", Default: false}

var (
	beta1Param = averageParam("beta1", "the mean gradient", 0.9)
	beta2Param = averageParam("beta2", "the mean square", 0.999)
)

func rateParam(value float64) param.Def {
	return param.Def{Name: "lr", Help: "learning rate", Default: value, Numbers: param.NonNegative}
}

func epsParam(value float64) param.Def {
	return param.Def{Name: "eps", Help: "keeps a divisor from zero", Default: value, Numbers: param.Positive}
}

// averageParam declares the decay rate of a moving average.
func averageParam(name, average string, value float64) param.Def {
	return param.Def{
		Name:    name,
		Help:    "share of " + average + " that is kept each update",
		Default: value,
		Numbers: param.Fraction,
	}
}
