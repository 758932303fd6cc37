package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/testkit"
)

func TestOneHugeValueFlattensNoMaximizedMetric(t *testing.T) {
	for _, huge := range []float64{1e9, -1e9} {
		a := valueAxis("", []float64{0.7, 0.8, huge, 0.85, 0.9}, 1, true)
		if a.low < 0.6 || a.low > 0.7 || a.high < 0.9 || a.high > 1 {
			t.Errorf("with %v, the axis runs from %v to %v", huge, a.low, a.high)
		}
	}
	if a := valueAxis("", []float64{0.1, 0.96, 0.97, 0.97, 0.98}, 1, true); a.low > 0.1 {
		t.Errorf("a poor accuracy is cut off at %v", a.low)
	}
}

func TestEveryMarkIsInThePicture(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(0, 2), rapid.Float64())
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 1, 9).Draw(t, "values")
		var points []point
		for i, y := range values {
			points = append(points, point{x: float64(i), y: y})
		}
		f := &Figure{x: axis{}.span(0, 9, stepMargin)}
		f.y = valueAxis("", values, 3*quantile(values, 0.8), rapid.Bool().Draw(t, "maximize"))
		f.addDots(line{}, points)
		textsOf(t, f)
		m := f.Picture(400, 300).Map
		spots := m.Shapes[0].Spots
		isOutside := func(s Spot) bool { return !(s.Y >= m.Frame[1] && s.Y <= m.Frame[3]) }
		if len(spots) != len(values) || slices.ContainsFunc(spots, isOutside) {
			t.Fatalf("%v do not all lie in %v", spots, m.Frame)
		}
		if text := f.Text(80, false); strings.Count(text, "*")+arrowsIn(text) != len(values) {
			t.Fatalf("some are missing in\n%s", text)
		}
	})
}

func arrowsIn(text string) int { return strings.Count(text, "↑") + strings.Count(text, "↓") }

func TestACurveThatLeavesTheFrameHasAnArrowAtItsPeak(t *testing.T) {
	all := []analysis.Curve{curveOf("a", 1, 0.5, 0.4), curveOf("b", 1, 0.8, 0.7), curveOf("c", 1, 987, 500, 0.9)}
	f, err := Curves("", "loss", "epoch", false, all, Look{})
	testkit.Check(t, err)
	picture := f.Picture(400, 300)
	arrows := slices.DeleteFunc(picture.Map.Shapes, func(s Shape) bool { return s.Joined })
	if len(arrows) != 1 || len(arrows[0].Spots) != 1 || arrows[0].Spots[0].Text != "epoch 2: loss 987" {
		t.Errorf("the arrows are %+v", arrows)
	}
	if !slices.Contains(textsOf(t, f), beyondKey.Name) {
		t.Error("the legend does not explain the arrow")
	}
}

func TestPrunedAndDivergedConfigsAreMarkedInEveryFigureOfConfigs(t *testing.T) {
	r, b := sweptBlock(t, `task = "linear"
		epochs = 9
		seeds = 2
		prune = { first = 1 }
		params = { optimizer = "sgd", lr = [1e-5, 1e-4, 1e-3, 0.01, 0.03, 0.1, 100] }`)
	for _, kind := range []string{"parallel", "slice", "progress"} {
		f, err := New(t.Context(), r, b, kind, Options{})
		testkit.Check(t, err)
		texts := textsOf(t, f)
		for run := int64(1); run <= 13; run += 2 {
			if !slices.Contains(texts, opens(run)) {
				t.Errorf("%s does not lead to run %d", kind, run)
			}
		}
		if !slices.Contains(texts, "pruned") || !slices.Contains(texts, "diverged") ||
			!strings.Contains(fmt.Sprint(texts), "(mean of 2 seeds)") {
			t.Errorf("%s says only %q", kind, texts)
		}
	}
}

func TestAFrontMarksWhatDiverged(t *testing.T) {
	r, b := sweptBlock(t, "metric = ['loss', 'x']\ngoal = ['minimize', 'minimize']\n"+bealeGrid)
	f, err := New(t.Context(), r, b, "pareto", Options{})
	testkit.Check(t, err)
	if texts := textsOf(t, f); !slices.Contains(texts, "optimizer=sgd lr=10, diverged") {
		t.Errorf("it says only %q", texts)
	}
}

func TestTheStopsOfAnAxisAreInOrderAndHoldEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e6, 1e6), 1, 9).Draw(t, "values")
		stops := evenStops(valueAxis("", values, math.Inf(1), false), slices.Min(values), slices.Max(values))
		var numbers []float64
		for _, stop := range stops {
			numbers = append(numbers, stop.(float64))
		}
		if !slices.IsSorted(numbers) || numbers[0] != slices.Min(values) || slices.Max(numbers) != slices.Max(values) {
			t.Fatalf("the stops are %v", stops)
		}
	})
}
