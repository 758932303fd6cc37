package record

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// stretch returns a series with one value at the steps from first to last.
func stretch(name string, first, last int64, value float64) Series {
	series := Series{Name: name}
	for step := first; step <= last; step++ {
		series.Steps = append(series.Steps, step)
		series.Values = append(series.Values, value)
	}
	return series
}

// restarted returns what is stored once a new start has made its reports, one by one.
func restarted(earlier []Series, reports ...Series) []Series {
	var stored Collector
	stored.Add(earlier...)
	restart := NewRestart(earlier)
	for _, report := range reports {
		stored.Add(restart.Join([]Series{report})...)
	}
	stored.Add(restart.Rest()...)
	return stored.Series()
}

func TestRestart(t *testing.T) {
	earlier := []Series{stretch("a", 1, 3, 1), stretch("b", 1, 1, 1)}
	logged := stretch("a", 3, 3, 2)
	logged.Source = Wandb
	replacing := stretch("a", 2, 2, 3)
	replacing.Replaces = true
	for name, c := range map[string]struct {
		reports []Series
		want    string
	}{
		"from a checkpoint":   {reports: []Series{stretch("a", 3, 4, 2)}, want: "a[1 1 2 2] b[1] "},
		"from the beginning":  {reports: []Series{stretch("a", 1, 2, 2)}, want: "a[2 2] "},
		"with nothing to do":  {want: "a[1 1 1] b[1] "},
		"from another source": {reports: []Series{logged}, want: "a[2] "},
		"and replaced":        {reports: []Series{stretch("a", 3, 4, 2), replacing}, want: "a[1 3] b[1] "},
	} {
		got := ""
		for _, series := range restarted(earlier, c.reports...) {
			got += fmt.Sprint(series.Name, series.Values, " ")
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestANewStartReplacesThePointsFromItsFirstStepOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stored []Series
		var want []float64 // by step, from 1
		for start := range rapid.IntRange(1, 5).Draw(t, "starts") {
			first := rapid.Int64Range(1, int64(len(want)+1)).Draw(t, "first")
			last := first + rapid.Int64Range(0, 5).Draw(t, "more")
			cut := rapid.Int64Range(first, last).Draw(t, "cut")
			value := float64(start)
			stored = restarted(stored, stretch("a", first, cut, value), stretch("a", cut+1, last, value))
			want = append(want[:first-1], stretch("a", first, last, value).Values...)
		}
		got := stored[0]
		if !slices.Equal(got.Values, want) || !slices.Equal(got.Steps, stretch("a", 1, int64(len(want)), 0).Steps) {
			t.Fatalf("got %v at %v, want %v", got.Values, got.Steps, want)
		}
	})
}
