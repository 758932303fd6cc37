package param

import (
	"encoding/json"
	"maps"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/scalar"
)

func TestJSONRoundTripsAndIsValid(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1e15, 1e15).AsAny(), rapid.String().AsAny(), rapid.Bool().AsAny(), rapid.Int64Min(1<<53).AsAny())
	rapid.Check(t, func(t *rapid.T) {
		values := Values(rapid.MapOf(rapid.String(), value).Draw(t, "values"))
		if text := values.JSON(); !json.Valid([]byte(text)) || !maps.Equal(FromJSON(text), values) {
			t.Fatalf("%v became %s", values, text)
		}
	})
}

func TestParseSpellsEachValueOneWay(t *testing.T) {
	def := Def{Name: "size", Numbers: NonNegative, Choices: []Choice{{Name: "full"}}}
	for given, want := range map[any]string{" 1e-3 ": "0.001", "FULL": `"full"`, 32.0: "32", math.Copysign(0, -1): "0", "-0": "0"} {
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
