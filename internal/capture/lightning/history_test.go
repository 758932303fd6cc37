package lightning

import (
	"maps"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/objective"
)

func TestTheValidationOfFitRanksWhateverElseLogsItsName(t *testing.T) {
	var logged history
	for _, s := range stages {
		logged.add(entry{Call: s.method(), Stage: s, Values: map[string]string{"loss": "1"}})
	}
	names := slices.Sorted(maps.Keys(logged.names()))
	if got := objective.Choose("", names); got.Name != "val/loss" {
		t.Errorf("among %v: got %+v", names, got)
	}
}
