package scheduler

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// A bench plays runs to a scheduler, and stores the points that it keeps.
type bench struct {
	Scheduler
	configs []*record.Config
	stored  map[*record.Run]*record.Collector
}

func newBench(first int, o objective.Objective) *bench {
	s := New(&sweepfile.Prune{First: first, Eta: 2}, Problem{Objective: o})
	return &bench{Scheduler: s, stored: map[*record.Run]*record.Collector{}}
}

func point(name string, step int, value float64) record.Series {
	return record.Series{Name: name, Steps: []int64{int64(step)}, Values: []float64{value}}
}

// curveOf returns one report of val_loss for each value.
func curveOf(values ...float64) []record.Series {
	var reports []record.Series
	for i, value := range values {
		reports = append(reports, point("val_loss", i+1, value))
	}
	return reports
}

func newConfig(params string) *record.Config {
	return &record.Config{Params: params, Runs: []*record.Run{{Status: record.Pending}}}
}

// play runs a new config, which ends with the status unless it is pruned. It returns the status that it got.
func (b *bench) play(status record.Status, reports []record.Series) record.Status {
	config := newConfig("{}")
	run := config.Runs[0]
	b.configs = append(b.configs, config)
	b.stored[run] = &record.Collector{}
	for _, report := range reports {
		kept, pruned := b.Observe(config, run, []record.Series{report})
		b.stored[run].Add(kept...)
		if pruned {
			status = record.Pruned
			break
		}
	}
	run.Status = status
	b.Ended(config, run)
	return status
}

func (b *bench) history(run *record.Run, metric string) (record.Series, error) {
	for _, series := range b.stored[run].Series() {
		if series.Name == metric {
			return series, nil
		}
	}
	return record.Series{Name: metric}, nil
}

func TestTheSecondRunIsComparedWithTheFirst(t *testing.T) {
	maximize := objective.Objective{Goal: objective.Maximize}
	replaced := slices.Concat(curveOf(9), curveOf(9, 9), []record.Series{point("val_loss", 2, 1)})
	doubted := curveOf(9, 9, 9)
	for i := range doubted {
		doubted[i].Doubt = "unclear"
	}
	for name, c := range map[string]struct {
		objective objective.Objective
		reports   []record.Series
		pruned    bool
	}{
		"worse":            {reports: curveOf(1, 6, 1), pruned: true},
		"better":           {reports: curveOf(9, 4, 9)},
		"equal":            {reports: curveOf(5, 5, 5)},
		"not finite":       {reports: curveOf(1, math.NaN(), 1), pruned: true},
		"better at best":   {objective: objective.Objective{AtBest: true}, reports: curveOf(1, 6, 9)},
		"less of more":     {objective: maximize, reports: curveOf(9, 4, 9), pruned: true},
		"in doubt":         {reports: doubted},
		"another series":   {reports: []record.Series{point("loss", 1, 9), point("loss", 2, 9)}},
		"replaced in time": {reports: replaced},
	} {
		b := newBench(2, c.objective)
		b.play(record.Completed, curveOf(5, 5, 5))
		if got := b.play(record.Completed, c.reports); (got == record.Pruned) != c.pruned {
			t.Errorf("%s: it is %s", name, got)
		}
	}
}

func TestARunThatCannotWinSetsNoBar(t *testing.T) {
	for _, status := range []record.Status{record.Failed, record.Diverged} {
		b := newBench(1, objective.Objective{})
		b.play(status, curveOf(1, 1, 1))
		if got := b.play(record.Completed, curveOf(5, 5, 5)); got != record.Completed {
			t.Errorf("after a run that %s, the next is %s", status, got)
		}
	}
}

func TestOnlyTheBestSourcesValuesAreCompared(t *testing.T) {
	// Each run prints percentages ahead of the fractions that it logs.
	reports := func(printed, logged float64) []record.Series {
		all := slices.Concat(curveOf(printed, printed, printed), curveOf(logged, logged, logged))
		for i := range all {
			all[i].Source = record.Output
			if i >= 3 {
				all[i].Source = record.Wandb
			}
		}
		all[3].Replaces = true
		return all
	}
	b := newBench(2, objective.Objective{})
	b.play(record.Completed, reports(50, 0.5))
	if got := b.play(record.Completed, reports(40, 0.4)); got != record.Completed {
		t.Errorf("the better run is %s", got)
	}
	got := b.play(record.Completed, reports(90, 0.9))
	kept, _ := b.history(b.configs[2].Runs[0], "val_loss")
	if got != record.Pruned || !slices.Equal(kept.Values, []float64{0.9, 0.9}) {
		t.Errorf("the worse run is %s with %v", got, kept.Values)
	}
}

func TestNoRunIsPrunedAtItsLastReport(t *testing.T) {
	b := newBench(2, objective.Objective{})
	b.play(record.Completed, curveOf(1, 1))
	if got := b.play(record.Completed, curveOf(5, 5)); got != record.Completed {
		t.Errorf("it is %s", got)
	}
}

var curves = rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(0, 1), 5, 5), 1, 12)

func TestAResumedSweepComesToTheSameVerdicts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := objective.Objective{AtBest: rapid.Bool().Draw(t, "at best")}
		all := curves.Draw(t, "curves")
		cut := rapid.IntRange(0, len(all)-1).Draw(t, "cut")
		calm := newBench(1, o)
		resumed := newBench(1, o)
		for i, values := range all {
			if i == cut {
				resumed.Scheduler = newBench(1, o).Scheduler
				if err := resumed.Recall(resumed.configs, resumed.history); err != nil {
					t.Fatal(err)
				}
			}
			want := calm.play(record.Completed, curveOf(values...))
			if got := resumed.play(record.Completed, curveOf(values...)); got != want {
				t.Fatalf("run %d is %s, want %s", i, got, want)
			}
		}
	})
}

func TestVerdictsAndKeptPointsDoNotDependOnBatching(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		single := newBench(1, objective.Objective{})
		batched := newBench(1, objective.Objective{})
		for i, values := range curves.Draw(t, "curves") {
			var whole record.Collector
			whole.Add(curveOf(values...)...)
			want := single.play(record.Completed, curveOf(values...))
			got := batched.play(record.Completed, whole.Series())
			wantKept, _ := single.history(single.configs[i].Runs[0], "val_loss")
			gotKept, _ := batched.history(batched.configs[i].Runs[0], "val_loss")
			if got != want || !slices.Equal(gotKept.Values, wantKept.Values) {
				t.Fatalf("run %d is %s with %v, want %s with %v", i, got, gotKept.Values, want, wantKept.Values)
			}
		}
	})
}

func TestTheBestRunOutlastsOthersThatReportAtOnce(t *testing.T) {
	s := newBench(1, objective.Objective{}).Scheduler
	var runs sync.WaitGroup
	for loss := range 8 {
		runs.Go(func() {
			b := &bench{Scheduler: s, stored: map[*record.Run]*record.Collector{}}
			got := b.play(record.Completed, curveOf(slices.Repeat([]float64{float64(loss)}, 20)...))
			if loss == 0 && got != record.Completed {
				t.Errorf("the best run is %s", got)
			}
		})
	}
	runs.Wait()
}

func TestRoundsKeepTheBestShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		eta := rapid.IntRange(2, 4).Draw(t, "eta")
		s := New(&sweepfile.Prune{First: 2, Eta: eta}, Problem{
			StateBytes: func(param.Values) int { return 1 },
			Epochs:     func(config param.Values) int { return config.Int("epochs") },
		})
		losses := rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 20).Draw(t, "losses")
		var configs []*record.Config
		for i, loss := range losses {
			config := newConfig(fmt.Sprintf(`{"epochs":9,"i":%d}`, i))
			for _, report := range curveOf(1-loss, loss) {
				s.Observe(config, config.Runs[0], []record.Series{report})
			}
			configs = append(configs, config)
		}
		losers, survivors := s.Losers(configs, 0)
		var kept []float64
		for _, config := range survivors {
			kept = append(kept, losses[slices.Index(configs, config)])
		}
		share := int(math.Ceil(float64(len(losses)) / float64(eta)))
		if !slices.Equal(kept, slices.Sorted(slices.Values(losses))[:share]) || len(losers)+share != len(losses) {
			t.Fatalf("kept %v and pruned %d", kept, len(losers))
		}
	})
}
