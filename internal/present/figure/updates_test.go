package figure

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/testkit"
)

func traceOf(name string, values ...float64) *Trace {
	trace := &Trace{Name: name, UpdatesPerEpoch: 2}
	for _, value := range values {
		trace.Add(value)
	}
	return trace
}

func updatesFigure(t *testing.T, view UpdatesView, traces ...*Trace) *Figure {
	f, err := Updates(view, traces)
	testkit.Check(t, err)
	return f
}

func TestStretchesSumUpEveryUpdateOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nearLimits := rapid.SampledFrom([]int{maxStretches, maxStretches + 1, 2 * maxStretches, 2*maxStretches + 1})
		values := make([]float64, rapid.OneOf(rapid.IntRange(1, 10*maxStretches), nearLimits).Draw(t, "updates"))
		for i := range values {
			values[i] = math.Sin(float64(i * i))
		}
		trace := traceOf("a", values...)
		stretches := trace.visibleStretches()
		isShort := len(values) <= maxStretches
		if isShort && len(stretches) != len(values) || !isShort && len(stretches) > maxPoints {
			t.Fatalf("there are %d stretches", len(stretches))
		}
		if len(trace.stretches) > maxStretches {
			t.Fatalf("%d stretches are kept", len(trace.stretches))
		}
		parts := slices.Collect(slices.Chunk(values, int(stretches[0].Finite)))
		if len(parts) != len(stretches) {
			t.Fatalf("%d stretches, want %d", len(stretches), len(parts))
		}
		for i, part := range parts {
			s := stretches[i]
			hasRange := s.Low.Value == slices.Min(part) && s.High.Value == slices.Max(part)
			if int(s.Finite) != len(part) || !hasRange || math.Abs(s.Mean-stat.Mean(part, nil)) > 1e-12 {
				t.Fatalf("stretch %d is %+v, of %v", i, s, part)
			}
		}
	})
}

func TestUpdatesLieAtTheirShareOfAnEpoch(t *testing.T) {
	f := updatesFigure(t, UpdatesView{ByEpoch: true}, traceOf("a", 3, 2, 1, math.NaN(), 5))
	if want := []point{{x: 0.5, y: 3}, {x: 1, y: 2}, {x: 1.5, y: 1}}; !slices.Equal(f.lines[0].points, want) {
		t.Errorf("the points are %v, want %v", f.lines[0].points, want)
	}
}

func TestASmoothLineLiesOnTopAndADivergedOneLeavesTheFrame(t *testing.T) {
	diverged := traceOf("diverged", 1, 1e30, math.Inf(1))
	diverged.Diverged = true
	f := updatesFigure(t, UpdatesView{}, traceOf("noisy", 1, 3, 1, 3), diverged, traceOf("smooth", 2, 2, 2, 2))
	if f.lines[0].name != "smooth" || f.y.high > 4 {
		t.Errorf("%s is on top, and the axis ends at %v", f.lines[0].name, f.y.high)
	}
}

func TestOddTracesGiveValidPictures(t *testing.T) {
	long := slices.Repeat([]float64{0, math.MaxFloat32}, maxStretches)
	for _, values := range [][]float64{{0}, {1}, {0, 0}, {1e-300, 1e300}, long} {
		for _, view := range []UpdatesView{{WithRange: true}, {IsRate: true}} {
			f := updatesFigure(t, view, traceOf("a", values...))
			if svg := written(t, f, "svg"); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
				t.Errorf("%d updates from %v give\n%s", len(values), values[0], svg)
			}
			if text := f.Text(80, false); strings.Count(text, "*") < 2 {
				t.Errorf("%d updates from %v give\n%s", len(values), values[0], text)
			}
		}
	}
	if _, err := Updates(UpdatesView{}, []*Trace{traceOf("a", math.NaN())}); !errors.Is(err, ErrNothing) {
		t.Errorf("a trace without a finite number gave %v", err)
	}
}
