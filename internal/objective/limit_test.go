package objective

import (
	"math"
	"testing"
)

func TestLimits(t *testing.T) {
	tenth := 0.1
	mean := (tenth + tenth + tenth) / 3
	for _, c := range []struct {
		text  string
		score float64
		meets bool
	}{
		{text: "latency_ms <= 2", score: 2, meets: true},
		{text: "latency_ms<2", score: 2},
		{text: "latency_ms <= 2", score: 2.000001},
		{text: " Top 1 acc >= 9e-1 ", score: 0.95, meets: true},
		{text: "gap > -1", score: -2},
		{text: "gap > 0", score: 0},
		{text: "gap <= 0.1", score: mean, meets: true},
		{text: "gap > 0.1", score: mean},
		{text: "gap >= 0", score: math.NaN()},
	} {
		o, err := ParseLimit(c.text)
		if err != nil || (o.Limit.Excess(c.score) <= 0) != c.meets {
			t.Errorf("%q is wrong about %v (%v)", c.text, c.score, err)
		}
		if again, _ := ParseLimit(o.Condition()); again != o {
			t.Errorf("%q comes back as %+v", c.text, again)
		}
	}
	for _, text := range []string{"", "a", "a = 2", "a == 2", "a =< 2", "<= 2", "1 < a < 2", "a < 2ms", "a < nan"} {
		if _, err := ParseLimit(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
