package table

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func checkAgainstStrconv(t rapid.TB, text string) {
	want, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	got, ok := parsePlain([]byte(text), '.')
	if !ok || math.Float64bits(got) != math.Float64bits(want+0) {
		t.Fatalf("%s is read as %v (%v), want %v", text, got, ok, want)
	}
}

func TestPlainNumbersRoundAsStrconvDoes(t *testing.T) {
	// These lie at or beside the middle of two floats, or at the edge of a way of reading them.
	for _, text := range []string{
		"9007199254740991", "9007199254740992", "9007199254740993", "9007199254740995", "-9007199254740993.001",
		"4503599627370496.5", "4503599627370497.5", "4503599627370496.501", "4503599627370497.499",
		"9999999999999999999", ".9999999999999999999", "18446744073709551616", "-0.000000000000000000",
	} {
		checkAgainstStrconv(t, text)
	}
	rapid.Check(t, func(t *rapid.T) {
		sign := rapid.SampledFrom([]string{"", "-"}).Draw(t, "sign")
		digits := rapid.StringMatching(`[0-9]{14,21}`).Draw(t, "digits")
		for end := 1; end <= len(digits); end++ {
			for point := range end + 1 {
				checkAgainstStrconv(t, sign+digits[:point]+"."+digits[point:end])
			}
		}
	})
}
