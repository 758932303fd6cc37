package analysis

import (
	"testing"

	"github.com/sweep/sweep/internal/runner/train"
)

func TestASurfaceWithNoiseIsNotExactAndHasNoSplit(t *testing.T) {
	b, _ := blockOf(t, "task = 'quadratic'\nparams.noise = [0, 1]", &train.Runner{})
	if b.IsExact() || b.overlap() != 0 {
		t.Errorf("exact: %v, overlap: %v", b.IsExact(), b.overlap())
	}
	if b.declaration("noise", "adam").Numbers.Has(-1) {
		t.Error("advice may suggest a negative noise")
	}
}
