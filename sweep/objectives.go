package sweep

import (
	"context"
	"math"

	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/store"
)

// Front returns, after Start, the configs that meet the limits and that no other beats in all metrics.
// With one metric, that is the Best alone.
func (s *Sweep) Front(ctx context.Context) ([]store.Config, error) {
	if s.isMade() && s.hasFront() {
		return s.winners(ctx, math.MaxInt)
	}
	return s.winners(ctx, 1)
}

func (s *Sweep) hasFront() bool { return len(s.sweep.Spec.Objectives.Optimized()) > 1 }

// takeObjectives copies a file's metric, goal, at and require.
func (s *Spec) takeObjectives(file *sweepfile.Spec) {
	optimized := file.Objectives.Optimized()
	s.Require = file.Objectives.Conditions()
	if optimized[0].AtBest {
		s.At = "best"
	}
	if len(optimized) == 1 {
		s.Metric = optimized[0].Metric
		if file.Has("goal") {
			s.Goal = string(optimized[0].Goal)
		}
		return
	}
	s.Metrics = optimized.Metrics()
	if file.Has("goal") {
		s.Goals = optimized.Goals()
	}
}

// oneOrSeveral is nil if the key is left out.
func oneOrSeveral(one string, several []string) any {
	switch {
	case len(several) > 0:
		return several
	case one != "":
		return one
	}
	return nil
}
