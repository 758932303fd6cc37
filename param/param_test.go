package param

import (
	"encoding/json"
	"maps"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/scalar"
)

func TestJSONRoundTripsAndIsValid(t *testing.T) {
	value := rapid.OneOf(
		rapid.Float64Range(-1e15, 1e15).AsAny(),
		rapid.String().AsAny(),
		rapid.Bool().AsAny(),
		rapid.Int64Min(1<<53).AsAny(),
	)
	rapid.Check(t, func(t *rapid.T) {
		values := Values(rapid.MapOf(rapid.String(), value).Draw(t, "values"))
		if text := values.JSON(); !json.Valid([]byte(text)) || !maps.Equal(FromJSON(text), values) {
			t.Fatalf("%v became %s", values, text)
		}
	})
}

func TestParseSpellsEachValueOneWay(t *testing.T) {
	def := Def{Name: "size", Numbers: NonNegative, Choices: []Choice{{Name: "full"}}}
	spellings := map[any]string{" 1e-3 ": "0.001", "FULL": `"full"`, 32.0: "32", math.Copysign(0, -1): "0", "-0": "0"}
	for given, want := range spellings {
		if got, err := def.Parse(given); err != nil || scalar.Literal(got) != want {
			t.Errorf("%v became %v, %v", given, got, err)
		}
	}
	for _, given := range []any{"nan", "inf", -1.0, true, "half"} {
		if got, err := def.Parse(given); err == nil {
			t.Errorf("%v was accepted as %v", given, got)
		}
	}
}

func TestNumbersOfEveryTypeAreReadAndSpelledAlike(t *testing.T) {
	for _, n := range []any{
		32, int8(32), int16(32), int32(32), int64(32),
		uint(32), uint8(32), uint16(32), uint32(32), uint64(32),
		float32(32), 32.0, time.Duration(32),
	} {
		values := Values{"n": n}
		if values.Int("n") != 32 || values.Float("n") != 32 || values.JSON() != `{"n":32}` {
			t.Errorf("%T: Int %v, Float %v, JSON %s", n, values.Int("n"), values.Float("n"), values.JSON())
		}
	}
	const large = 1<<53 + 1
	if got := (Values{"n": uint64(large)}).Int("n"); got != large {
		t.Errorf("%d was read as %d", large, got)
	}
	if got := (Values{"a": float32(0.1), "b": float32(1e6)}).JSON(); got != `{"a":0.1,"b":1000000}` {
		t.Errorf("got %s", got)
	}
}

func TestIntervals(t *testing.T) {
	for _, c := range []struct {
		interval        Interval
		text            string
		inside, outside []float64
	}{
		{Any, "a number", []float64{-1e30, 0}, []float64{math.NaN(), math.Inf(1)}},
		{Positive, "a number above 0", []float64{1e-300}, []float64{0, -1}},
		{Fraction, "a number at least 0 and below 1", []float64{0, 0.99}, []float64{1}},
		{Interval{Max: 1}, "a number at least 0 and at most 1", []float64{1}, []float64{1.01}},
		{Integers(1, 2000), "a whole number from 1 to 2,000", []float64{1, 2000}, []float64{0, 1.5}},
	} {
		if got := c.interval.String(); got != c.text {
			t.Errorf("got %q, want %q", got, c.text)
		}
		for _, x := range c.inside {
			if !c.interval.Has(x) {
				t.Errorf("%v is not %s", x, c.text)
			}
		}
		for _, x := range c.outside {
			if c.interval.Has(x) {
				t.Errorf("%v is %s", x, c.text)
			}
		}
	}
}
