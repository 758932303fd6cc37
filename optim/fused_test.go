package optim

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/maths/formula"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

var update = flag.Bool("update", false, "write the built-in rules' formulas for the generator of kernels")

type namedFormula struct {
	name string
	formula.Formula
}

// builtInFormulas returns each formula once, with a name for its kernel.
func builtInFormulas(t *testing.T) []namedFormula {
	var all []namedFormula
	for _, rule := range builtInRules {
		config, err := param.Resolve(Params, param.Values{"optimizer": rule.Name})
		if err != nil {
			t.Fatal(err)
		}
		optimizer, err := NewNetwork([]param.Values{config}, []int{2, 2}, Length{})
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range optimizer.formulas {
			if !slices.ContainsFunc(all, func(other namedFormula) bool { return other.String() == f.String() }) {
				name := fmt.Sprint(strings.ReplaceAll(rule.Name, "-", ""), "Pass", i+1)
				all = append(all, namedFormula{name: name, Formula: f})
			}
		}
	}
	return all
}

func TestEveryBuiltInRuleIsFused(t *testing.T) {
	text := "# Written by `go generate ./optim` from the equations of the built-in rules. DO NOT EDIT.\n"
	for _, f := range builtInFormulas(t) {
		text += f.name + ": " + f.String() + "\n"
		if !*update && vec.Fused(f.String()) == nil {
			t.Errorf("%s has no kernel; run go generate ./optim", f.name)
		}
	}
	if *update {
		if err := os.WriteFile("../internal/maths/vec/gen/formulas.txt", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFusedAndStepwiseFormulasAgreeToTheBit(t *testing.T) {
	const (
		size     = 1301 // several tiles, and no whole number of registers
		operands = 16   // more than any formula has
	)
	draw := func(length int) [][]float32 {
		rng := rand.New(rand.NewPCG(1, uint64(length)))
		arrays := make([][]float32, operands)
		for i := range arrays {
			for range length {
				arrays[i] = append(arrays[i], rng.Float32()-0.1)
			}
		}
		return arrays
	}
	vec.EachSet(func(set vec.Set) {
		lanes := 3 * vec.Width()
		for _, f := range builtInFormulas(t) {
			fused := draw(size)
			stepwise := draw(size)
			f.Fastest(lanes)(fused, draw(lanes))
			f.Stepwise(lanes)(stepwise, draw(lanes))
			if fmt.Sprint(fused) != fmt.Sprint(stepwise) { // in print, one NaN equals another
				t.Errorf("%v: %s differs", set, f.name)
			}
		}
	})
}
