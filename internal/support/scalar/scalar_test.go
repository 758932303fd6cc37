package scalar

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestFromText(t *testing.T) {
	for text, want := range map[string]any{
		"true":             true,
		"1e-3":             0.001,
		"32":               32.0,
		"0.5":              0.5,
		"1e20":             1e20,
		"9007199254740993": int64(9007199254740993),
	} {
		if got := FromText(text); got != want {
			t.Errorf("%s became %#v", text, got)
		}
	}
	for _, text := range []string{"", "True", "007", "1_000", "0x1p4", "nan", "inf", "1e999", "123456789012345678901"} {
		if got := FromText(text); got != text {
			t.Errorf("%s became %#v", text, got)
		}
	}
	if math.Signbit(FromText("-0").(float64)) {
		t.Error("-0 kept its sign")
	}
}

func TestLiteralAndText(t *testing.T) {
	type word string
	for _, c := range []struct {
		value         any
		literal, text string
	}{
		{nil, "null", "null"},
		{1e6, "1000000", "1000000"},
		{1e-7, "1e-07", "1e-07"},
		{math.Copysign(0, -1), "0", "0"},
		{float32(0.1), "0.1", "0.1"},
		{uint64(math.MaxUint64), "18446744073709551615", "18446744073709551615"},
		{`a"b`, `"a\"b"`, `a"b`},
		{word("relu"), `"relu"`, "relu"},
	} {
		if Literal(c.value) != c.literal || Text(c.value) != c.text {
			t.Errorf("%#v is spelled %s and %s", c.value, Literal(c.value), Text(c.value))
		}
	}
}

func TestObjectsAreJSONAndAreReadBack(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`\",:{}a`))))
	value := rapid.OneOf(text.AsAny(), rapid.Float64Range(-1e15, 1e15).AsAny(), rapid.Bool().AsAny())
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(text, value).Draw(t, "fields")
		var fields []byte
		for name, value := range want {
			fields = AppendField(fields, name, value)
		}
		object := Object(fields)
		var decoded map[string]any
		if err := json.Unmarshal([]byte(object), &decoded); err != nil || !maps.Equal(decoded, want) {
			t.Fatalf("encoding/json reads %s as %v, %v", object, decoded, err)
		}
		got := map[string]any{}
		for name, literal := range Fields(object) {
			got[name] = FromLiteral(literal)
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%s is read as %v", object, got)
		}
	})
}

func TestCompare(t *testing.T) {
	ascending := []any{int64(-1 << 60), -1.0, 2.0, 10.0, int64(1 << 60), int64(1<<60 + 1), 1e30, "adam", false, "full"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Compare(a, b); got != cmp.Compare(i, j) {
				t.Errorf("Compare(%v, %v) = %d", a, b, got)
			}
		}
	}
}

func TestRound(t *testing.T) {
	for x, want := range map[float64]float64{0.1 + 0.2: 0.3, 123456: 123000, -0.0019996: -0.002, 0: 0} {
		if got := Round(x, 3); got != want {
			t.Errorf("Round(%v, 3) = %v", x, got)
		}
	}
}
