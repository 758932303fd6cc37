package optim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

func Example() {
	weights := []float32{5, -3}
	gradient := make([]float32, 2)
	adam, err := optim.New(param.Values{"optimizer": "adam", "lr": 0.1}, len(weights), optim.Length{})
	if err != nil {
		panic(err)
	}
	for range 300 {
		for i, w := range weights {
			gradient[i] = 2 * (w - 1) // of (w − 1)²
		}
		adam.Step(weights, gradient)
	}
	fmt.Printf("%.3f\n", weights)
	// Output: [1.000 1.000]
}

func TestEveryRuleTreatsEveryWeightAlike(t *testing.T) {
	for _, name := range optim.Params[0].Words() {
		const size = 5003 // more than a chunk, and no whole number of registers
		o, err := optim.New(param.Values{"optimizer": name, "weight_decay": 0.1}, size, optim.Length{})
		if err != nil {
			t.Fatal(err)
		}
		w := make([]float32, size)
		g := make([]float32, size)
		for range 20 {
			for i := range g {
				g[i] = w[i] - 1
			}
			o.Step(w, g)
		}
		for i := range w {
			if w[i] != w[0] || w[i] <= 0 {
				t.Fatalf("%s: weight %d is %v, and the first is %v", name, i, w[i], w[0])
			}
		}
	}
}

func TestSchedules(t *testing.T) {
	for _, c := range []struct {
		params param.Values
		rates  []float64
	}{
		{param.Values{"warmup": 4}, []float64{0.25, 0.5, 0.75, 1}},
		{param.Values{"schedule": "linear", "lr_min": 0.2}, []float64{1, 0.8, 0.6, 0.4}},
		{param.Values{"schedule": "cosine"}, []float64{1, 0.853553, 0.5, 0.146447}},
		{param.Values{"schedule": "step", "decay": 0.5, "warmup": 2}, []float64{0.5, 1, 0.5, 0.5}},
	} {
		c.params["optimizer"] = "sgd"
		c.params["lr"] = 1
		o, err := optim.New(c.params, 1, optim.Length{Epochs: 2, StepsPerEpoch: 2})
		if err != nil {
			t.Fatal(err)
		}
		for step, want := range c.rates {
			w := []float32{0}
			o.Step(w, []float32{-1})
			if math.Abs(float64(w[0])-want) > 1e-6 {
				t.Errorf("%v: rate %d is %v, want %v", c.params, step+1, w[0], want)
			}
		}
	}
}

func TestNewRefusesMistakes(t *testing.T) {
	for _, params := range []param.Values{
		{"optimizer": "adamm"},
		{"beta1": 1},
		{"optimizer": "sgd", "beta1": 0.9},
		{"schedule": "cosine"},
	} {
		if _, err := optim.New(params, 1, optim.Length{}); err == nil {
			t.Errorf("%v was accepted", params)
		}
	}
}

func BenchmarkAdam(b *testing.B) {
	for _, size := range []int{100, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			o, _ := optim.New(param.Values{}, size, optim.Length{})
			w := make([]float32, size)
			g := slices.Repeat([]float32{0.5}, size)
			for b.Loop() {
				o.Step(w, g)
			}
		})
	}
}
