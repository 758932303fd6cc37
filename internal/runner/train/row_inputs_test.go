package train

import (
	"slices"
	"testing"
)

func TestARowUsesOnlyTheInputsThatMayDifferFromZero(t *testing.T) {
	inputs := newRowInputs([]Input{{Std: 1}, {Mean: 1, Std: 2}, {Std: 1}, {Std: 1}})
	for _, row := range []struct {
		set    []int
		inUse  []int
		values []float32
	}{
		{set: []int{3, 1, 0}, inUse: []int{0, 1, 3}, values: []float32{7, 7, 0, 7}},
		{set: []int{2}, inUse: []int{1, 2}, values: []float32{0, -0.5, 7, 0}},
		{inUse: []int{1}, values: []float32{0, -0.5, 0, 0}},
	} {
		inputs.reset()
		for _, index := range row.set {
			inputs.set(index, 7)
		}
		if got := inputs.inUse(); !slices.Equal(got, row.inUse) || !slices.Equal(inputs.values, row.values) {
			t.Errorf("setting %v: got %v and %v, want %v and %v", row.set, got, inputs.values, row.inUse, row.values)
		}
	}
}
