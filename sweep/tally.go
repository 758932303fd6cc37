package sweep

import (
	"math"
	"slices"
)

// A Tally sums up a run's points as they arrive.
type Tally struct {
	Metrics     []Latest
	BestValLoss float64
	BestStep    int64
	HasBest     bool

	places map[string]int // of Metrics, once they are too many to search
}

// Latest is a metric's value at its highest step.
type Latest struct {
	Name  string
	Step  int64
	Value float64
	Steps int // how many it has been reported for
}

// Find returns nil for a metric that was never reported.
func (t *Tally) Find(name string) *Latest {
	i, ok := t.places[name]
	if !ok {
		if i = slices.IndexFunc(t.Metrics, func(m Latest) bool { return m.Name == name }); i < 0 {
			return nil
		}
	}
	return &t.Metrics[i]
}

// Add counts a series in.
func (t *Tally) Add(series Series) {
	latest := t.Find(series.Name)
	if latest == nil {
		t.Metrics = append(t.Metrics, Latest{Name: series.Name})
		latest = &t.Metrics[len(t.Metrics)-1]
		if len(t.Metrics) > 16 {
			if t.places == nil {
				t.places = map[string]int{}
			}
			t.places[series.Name] = len(t.Metrics) - 1
		}
	}
	isValLoss := series.Name == "val_loss"
	for i, value := range series.Values {
		step := series.Steps[i]
		if latest.Steps == 0 || step > latest.Step {
			latest.Step, latest.Steps = step, latest.Steps+1
		}
		if step == latest.Step {
			latest.Value = value
		}
		if isValLoss && finite(value) && (!t.HasBest || value < t.BestValLoss) {
			t.BestValLoss, t.BestStep, t.HasBest = value, step, true
		}
	}
}

// Steps is the length of the longest series.
func (t *Tally) Steps() (n int) {
	for _, m := range t.Metrics {
		n = max(n, m.Steps)
	}
	return n
}

// Blown reports whether a loss, or the given metric, ended up not finite.
func (t *Tally) Blown(metric string) bool {
	return slices.ContainsFunc(t.Metrics, func(m Latest) bool {
		return !finite(m.Value) && (m.Name == metric || m.Name == "loss" || m.Name == "val_loss" || m.Name == "train_loss")
	})
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
