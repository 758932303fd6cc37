package figure

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/space"
)

func labelsOf(a axis) []string {
	var labels []string
	for _, tick := range a.ownTicks() {
		if !tick.IsMinor() {
			labels = append(labels, tick.Label)
		}
	}
	return labels
}

func TestTickLabels(t *testing.T) {
	for want, a := range map[string]axis{
		"0 0.2 0.4 0.6 0.8 1":     {low: -0.05, high: 1.05},
		"1 2":                     {low: 0.9, high: 2.1, whole: true},
		"0 1e6 2e6 3e6 4e6":       {low: 0, high: 4.5e6},
		"1e-4 0.001 0.01 0.1":     {low: 9e-5, high: 0.3, scale: space.Log},
		"1 2 5 10":                {low: 0.9, high: 11, scale: space.Log},
		"1e-10 1e-8 1e-6 1e-4":    {low: 2e-12, high: 5e-3, scale: space.Log},
		"0.9999 0.999 0.99 0.9":   {low: 0.89, high: 0.99991, scale: space.LogOfRest},
		"0 3.2e-5 0.33 0.999 sgd": namedAxis("", []any{0.0, 3.16e-5, 1.0 / 3, 0.999, "sgd"}),
	} {
		if got := strings.Join(labelsOf(a), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAValueAxisHoldsItsValuesAndHasLabels(t *testing.T) {
	value := rapid.Custom(func(t *rapid.T) float64 {
		return float64(rapid.IntRange(-3, 99).Draw(t, "digits")) * math.Pow10(rapid.IntRange(-6, 6).Draw(t, "power"))
	})
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 1, 5).Draw(t, "values")
		a := valueAxis("", values, math.Inf(1), rapid.Bool().Draw(t, "maximize"))
		for _, x := range values {
			hasNoPlace := x == 0 && a.scale == space.Log
			if share := a.share(x); !hasNoPlace && !(share > 0 && share < 1) {
				t.Fatalf("%v lies at %v of %+v", x, share, a)
			}
		}
		if labels := labelsOf(a); len(labels) < 2 || len(labels) > maxEvenTicks {
			t.Fatalf("%+v has the labels %v", a, labels)
		}
	})
}

func TestOnlyLossesAreLogarithmic(t *testing.T) {
	values := []float64{0.01, 1, 1e9}
	if losses := valueAxis("", values, 2, false); losses.scale != space.Log || losses.high > 3 {
		t.Errorf("losses get %+v", losses)
	}
	if scores := valueAxis("", values, math.Inf(1), true); scores.scale == space.Log || scores.high < 1e9 {
		t.Errorf("scores get %+v", scores)
	}
}
