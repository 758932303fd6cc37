package optim_test

import (
	"fmt"

	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// Quasi-hyperbolic momentum (Ma and Yarats, 2019) steps by a mix of the gradient and its moving average.
func ExampleRule() {
	qhm := optim.Rule{
		Name: "qhm",
		Params: []param.Def{
			{Name: "beta", Default: 0.9, Numbers: param.Fraction},
			{Name: "nu", Default: 0.7, Numbers: param.Interval{Max: 1}},
		},
		Build: func(b *optim.Builder) optim.Update {
			means := b.State()
			rate := b.Rate()
			beta := b.Param("beta")
			nu := b.Param("nu")
			return func(c optim.Chunk) {
				m := c.Of(means)
				for i, g := range c.Gradient {
					m[i] = beta.At(i)*m[i] + (1-beta.At(i))*g
					c.Weights[i] -= rate.At(i) * (nu.At(i)*m[i] + (1-nu.At(i))*g)
				}
			}
		},
	}

	weights := []float32{5}
	optimizer, err := optim.New(param.Values{"optimizer": "qhm", "lr": 0.1}, len(weights), optim.Length{}, qhm)
	if err != nil {
		panic(err)
	}
	for range 200 {
		optimizer.Step(weights, []float32{2 * (weights[0] - 1)}) // the gradient of (w − 1)²
	}
	fmt.Printf("%.3f\n", weights)
	// Output: [1.000]
}

// The same rule as equations runs on the vector kernels.
func ExampleBuilder_Equations() {
	qhm := optim.Rule{
		Name: "qhm",
		Params: []param.Def{
			{Name: "beta", Default: 0.9, Numbers: param.Fraction},
			{Name: "nu", Default: 0.7, Numbers: param.Interval{Max: 1}},
		},
		Build: func(b *optim.Builder) optim.Update {
			return b.Equations(`
				m = beta*m + (1-beta)*g
				w -= lr * (nu*m + (1-nu)*g)
			`, nil)
		},
	}

	weights := []float32{5}
	optimizer, err := optim.New(param.Values{"optimizer": "qhm", "lr": 0.1}, len(weights), optim.Length{}, qhm)
	if err != nil {
		panic(err)
	}
	optimizer.Step(weights, []float32{10})
	fmt.Printf("%.3f\n", weights)
	// Output: [4.630]
}
