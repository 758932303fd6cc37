package tasks

import (
	"math"
	"testing"

	"github.com/sweep/sweep/param"
)

func TestSparseInputsAreUnscaledAndFollowZipfsLaw(t *testing.T) {
	settings := param.Values{"rows": 50_000, "features": 3}
	split := load(t, linear, &Source{Builtin: "sparse", Settings: settings}).Split(0)
	if len(split.Inputs) != 3*sparseCategories {
		t.Fatalf("there are %d inputs", len(split.Inputs))
	}
	const harmonicSum = 5.18738 // of the first 100 terms
	for _, input := range split.Inputs {
		if input.Scale != (Scale{Mean: 0, Spread: 1}) {
			t.Fatalf("an input is scaled by %v", input.Scale)
		}
		want := 1 / float64(input.Category+1) / harmonicSum
		standardError := math.Sqrt(want / 50_000)
		if math.Abs(input.Measured.Mean-want) > 4*standardError {
			t.Errorf("category %d is in %v of the rows, want %v", input.Category, input.Measured.Mean, want)
		}
	}
}

func TestSparseDataHasTheTargetOfEachTask(t *testing.T) {
	for task, classes := range map[*Task]int{linear: 0, logistic: 2, softmax: 4} {
		data := load(t, task, &Source{Builtin: "sparse", Settings: param.Values{"classes": 4}})
		if len(data.Classes) != classes {
			t.Errorf("%s has the classes %v", task.Name, data.Classes)
		}
	}
}
