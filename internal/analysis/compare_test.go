package analysis

import (
	"testing"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/testkit"
)

func TestEveryContenderReachesATargetThatItsValueBeats(t *testing.T) {
	stopsEarly := logging(func(run *engine.Attempt) {
		for step := 1; step <= 4+4*int(run.Seed); step++ {
			run.Log(step, "val_loss", run.Params.Float("depth")/float64(step))
		}
	})
	for name, c := range map[string]struct {
		at     string
		runner engine.Runner
		want   [2]float64
	}{
		"seeds peak at different steps": {at: "best", runner: dip.runner(), want: [2]float64{6, 6}},
		"seeds end at different steps":  {at: "final", runner: stopsEarly, want: [2]float64{3, 8}},
	} {
		b, r := blockOf(t, "seeds = 2\nparams.depth = [2, 4]\nat = '"+c.at+"'", c.runner)
		all, err := b.Compare(t.Context(), r, "depth")
		testkit.Check(t, err)
		if got := [2]float64{all[0].Rows[0].ToTarget, all[0].Rows[1].ToTarget}; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
