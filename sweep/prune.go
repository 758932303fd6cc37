package sweep

import (
	"fmt"
	"math"
	"slices"
	"sync"
)

// Prune is the [prune] table: successive halving. Configs are compared after First reports of the metric,
// then after Eta times as many, and so on. Each time the best 1/Eta go on.
type Prune struct{ First, Eta int }

func (p *Prune) String() string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf("first = %d, eta = %d", p.First, p.Eta)
}

// rung returns the number of reports after which configs are compared for the n-th time, from 0.
func (p *Prune) rung(n int) int {
	return int(min(float64(p.First)*math.Pow(float64(p.Eta), float64(n)), 1<<53))
}

func (p *Prune) survivors(configs int) int { return (configs + p.Eta - 1) / p.Eta }

// A judge notes each run's metric at the rungs. Runs that cannot pause it also judges there and then,
// against the configs that got to the same rung before. Those that can are judged in rounds, by pool.halve.
type judge struct {
	*Prune
	sign     float64
	inRounds bool

	mutex   sync.Mutex
	metric  string // "" until it is known whether runs have a val_loss
	rivals  map[string][][]float64
	entered map[*Config][]rival
	passed  map[*Config]int // rungs
	lengths map[int]bool    // of completed runs, in reports
}

// A rival is one config's value at a rung.
type rival struct {
	metric string
	rung   int
	value  float64
}

func newJudge(spec *Spec, problem *Problem) *judge {
	if spec.Prune == nil {
		return nil
	}
	j := &judge{
		Prune: spec.Prune, sign: spec.sign(), inRounds: problem.StateBytes != nil,
		metric: spec.Metric, rivals: map[string][][]float64{}, entered: map[*Config][]rival{},
		passed: map[*Config]int{}, lengths: map[int]bool{},
	}
	if j.metric == "" && problem.Metrics != nil {
		j.settle(slices.Contains(problem.Metrics, "val_loss"))
	}
	return j
}

func (s *Spec) sign() float64 {
	if s.Maximize {
		return -1
	}
	return 1
}

func (j *judge) settle(hasValLoss bool) {
	if j.metric = "loss"; hasValLoss {
		j.metric = "val_loss"
	}
}

// ended settles the default metric by the first run that completes.
func (j *judge) ended(config *Config, tally *Tally, status Status) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if status == Diverged || status == Failed {
		j.disqualify(config)
	}
	if j.metric == "" && status == Completed {
		j.settle(tally.Find("val_loss") != nil)
	}
	if latest := tally.Find(j.metric); latest != nil && status == Completed {
		j.lengths[latest.Steps] = true
	}
}

func (j *judge) value(x float64) float64 {
	if !finite(x) {
		return math.Inf(1)
	}
	return j.sign * x
}

// hear looks at new points before they are counted. If they get the run pruned, it returns them up to that step.
func (j *judge) hear(a *Attempt, all []Series) []Series {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, series := range all {
		if series.Name != j.metric && (j.metric != "" || series.Name != "val_loss" && series.Name != "loss") {
			continue
		}
		var latest Latest
		if known := a.tally.Find(series.Name); known != nil {
			latest = *known
		}
		rung := 0
		for j.rung(rung) <= latest.Steps {
			rung++
		}
		for i, due := 0, j.rung(rung); i < len(series.Steps); i++ {
			if latest.Steps > 0 && series.Steps[i] <= latest.Step {
				continue
			}
			if latest.Step, latest.Steps = series.Steps[i], latest.Steps+1; latest.Steps < due {
				continue
			}
			value := j.value(series.Values[i])
			if j.inRounds {
				a.Rungs = append(a.Rungs, value)
			} else if !j.admit(a.Config, series.Name, rung, value) {
				a.cut = true
				a.Stop()
				return upTo(all, latest.Step)
			}
			rung++
			due = j.rung(rung)
		}
	}
	return all
}

// admit decides a config's fate at a rung. The first of its seeds to get there decides for all.
func (j *judge) admit(config *Config, metric string, rung int, value float64) bool {
	if rung < j.passed[config] {
		return true
	}
	rank, rivals := j.enter(config, rival{metric, rung, value})
	if j.metric == "" && metric == "loss" { // a val_loss may yet come
		return true
	}
	j.passed[config] = rung + 1
	// Where every run so far has ended, stopping one would save nothing and lose its result.
	return rank < j.survivors(rivals) || len(j.lengths) == 1 && j.lengths[j.rung(rung)]
}

// enter adds a value to a rung, and returns how many are better and how many there are.
func (j *judge) enter(config *Config, r rival) (rank, rivals int) {
	for len(j.rivals[r.metric]) <= r.rung {
		j.rivals[r.metric] = append(j.rivals[r.metric], nil)
	}
	values := &j.rivals[r.metric][r.rung]
	rank, _ = slices.BinarySearch(*values, r.value)
	*values, j.entered[config] = slices.Insert(*values, rank, r.value), append(j.entered[config], r)
	return rank, len(*values)
}

// disqualify makes a config the worst at each rung that it got to. It cannot win, so it must not set the bar.
func (j *judge) disqualify(config *Config) {
	for _, r := range j.entered[config] {
		values := j.rivals[r.metric][r.rung]
		at, _ := slices.BinarySearch(values, r.value)
		copy(values[at:], values[at+1:])
		values[len(values)-1] = math.Inf(1)
	}
	delete(j.entered, config)
}

func upTo(all []Series, step int64) (kept []Series) {
	for _, s := range all {
		n := slices.IndexFunc(s.Steps, func(at int64) bool { return at > step })
		if n < 0 {
			n = len(s.Steps)
		}
		if n > 0 {
			kept = append(kept, Series{s.Name, s.Steps[:n], s.Values[:n]})
		}
	}
	return kept
}

// recall reads the rungs of runs that finished before this start. A nil judge has nothing to recall.
func (j *judge) recall(ledger Ledger, configs []*Config) error {
	if j == nil || !slices.ContainsFunc(configs, func(c *Config) bool { return !finished(c) }) {
		return nil
	}
	return j.recallAll(ledger, configs)
}

func (j *judge) recallAll(ledger Ledger, configs []*Config) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, config := range configs {
		for _, run := range config.Runs {
			if run.Status == Pending || run.Rungs != nil {
				continue
			}
			metric, curve, err := curveOf(ledger, run, j.metric)
			if err != nil {
				return err
			}
			if run.Rungs = []float64{}; run.Status == Completed && len(curve) > 0 {
				j.metric, j.lengths[len(curve)] = metric, true
			}
			for rung := 0; j.rung(rung) <= len(curve); rung++ {
				run.Rungs = append(run.Rungs, j.value(curve[j.rung(rung)-1]))
				if !j.inRounds && rung >= j.passed[config] {
					j.enter(config, rival{metric, rung, run.Rungs[rung]})
					j.passed[config] = rung + 1
				}
			}
		}
		if config.has(Diverged) || config.has(Failed) {
			j.disqualify(config)
		}
		if config.has(Completed) {
			j.passed[config] = math.MaxInt
		}
	}
	return nil
}

// curveOf reads a run's curve of the metric, where "" stands for the default.
func curveOf(ledger Ledger, run *Run, metric string) (name string, curve []float64, err error) {
	if metric == "" {
		if curve, err = ledger.Curve(run, "val_loss"); len(curve) > 0 || err != nil {
			return "val_loss", curve, err
		}
		metric = "loss"
	}
	curve, err = ledger.Curve(run, metric)
	return metric, curve, err
}
