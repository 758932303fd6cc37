package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Comparison sets each value of some parameters, at its own best config, beside the others.
type Comparison struct {
	*Block
	By      []*Param
	Epochs  any     // that all its configs share, if that is a parameter
	Updates any     // the same, for a built-in task that counts those
	Target  float64 // the value of the middle contender; NaN if none has a ranked config
	Rows    []Contender
	// Findings say which parameters make no difference, and whether pruning went by another objective.
	Findings []Advice
}

// A Contender is one value of each of the parameters. Numbers that it lacks are NaN.
type Contender struct {
	Name     string
	Values   []any    // of the parameters; nil for one that it lacks
	Edges    []AtEdge // at which its best config lies
	Best     Entry    // without Scores if no config can be ranked
	Configs  int
	Diverged float64 // share of runs
	Pruned   float64 // likewise
	ToTarget float64 // the first step at which the best config reaches the target
	// UpdatesToTarget is those made by then, if the block CountsUpdates.
	UpdatesToTarget float64
	// The lowest and highest rate at which it comes within goodMargin of its own best.
	LowestGoodRate, HighestGoodRate float64
}

const (
	goodMargin    = 0.1
	maxContenders = 200
)

// Decades is the width of the range of good rates, or NaN.
func (c Contender) Decades() float64 { return math.Log10(c.HighestGoodRate / c.LowestGoodRate) }

// Compare compares by the parameters in a list with commas, or by the optimizer.
// Configs with different epochs are kept apart.
func (b *Block) Compare(ctx context.Context, r *database.Reader, list string) ([]Comparison, error) {
	if err := b.CheckOneMetric("a comparison"); err != nil {
		return nil, err
	}
	by, err := b.comparedParams(list)
	if err != nil {
		return nil, err
	}
	noEffect, err := b.effectAdvice(ctx, r)
	if err != nil {
		return nil, err
	}
	findings := slices.Concat(noEffect, b.PruningAdvice())
	groups := b.groupByAll(by)
	var all []Comparison
	lengthOf := b.lengthApartFrom(by)
	for _, length := range b.lengths() {
		contenders := b.narrow(groups, func(i int) bool { return lengthOf(i) == length })
		if len(contenders) == 0 {
			continue
		}
		c := Comparison{Block: b, By: by, Epochs: length.epochs, Updates: length.updates, Findings: findings}
		if err := c.fill(ctx, r, atMost(maxContenders, contenders)); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// A length is how long a config trains. A built-in one has either epochs or updates.
type length struct{ epochs, updates any }

// lengthApartFrom returns a function for the i-th config's length, which is nothing if it is among what is compared.
func (b *Block) lengthApartFrom(by []*Param) func(i int) length {
	epochs := b.find("epochs")
	var updates *Param
	if b.CountsUpdates() {
		updates = b.find("updates")
	}
	if slices.Contains(by, epochs) || slices.Contains(by, updates) {
		return func(int) length { return length{} }
	}
	return func(i int) length { return length{epochs: epochs.Of(i), updates: updates.Of(i)} }
}

// lengths returns each length that configs may have, the shortest first.
func (b *Block) lengths() []length {
	var all []length
	if b.CountsUpdates() {
		for _, updates := range b.find("updates").Levels {
			all = append(all, length{updates: updates})
		}
	}
	if epochs := b.find("epochs"); epochs != nil {
		for _, level := range epochs.Levels {
			all = append(all, length{epochs: level})
		}
	}
	return append(all, length{})
}

// fill adds a row for each group. Those with a ranked config come first.
func (c *Comparison) fill(ctx context.Context, r *database.Reader, groups []Group) error {
	var champions []int
	for _, group := range groups {
		c.Rows = append(c.Rows, c.unrankedContender(group))
		if c.isRanked(group.Members[0]) {
			champions = append(champions, group.Members[0])
		}
	}
	entries, err := c.entries(ctx, r, champions)
	if err != nil {
		return err
	}
	// The middle contender sets the target. The worst would often set one that all reach at once.
	c.Target = math.NaN()
	if len(entries) > 0 {
		c.Target = entries[len(entries)/2].Value
	}
	for i, best := range entries {
		row := &c.Rows[i]
		row.Best = best
		row.Edges = c.edgesOf(groups[i])
		if len(row.Edges) > 0 && best.Verdict == Worse {
			row.Best.Verdict = Untuned
			row.Best.Tied = nil
		}
		row.LowestGoodRate, row.HighestGoodRate = c.goodRates(groups[i])
		step, reached, err := r.FirstReaching(ctx, best.Runs(), c.Objective, c.ReachesTarget)
		if err != nil {
			return err
		}
		if reached {
			row.ToTarget = float64(step)
		}
		if reached && c.IsInUpdates() {
			row.UpdatesToTarget = c.updatesUntil(champions[i], row.ToTarget)
		}
	}
	return nil
}

// unrankedContender returns what can be said of a group without its best config.
func (c *Comparison) unrankedContender(group Group) Contender {
	var counts database.Counts
	for _, i := range group.Members {
		counts.Add(c.Configs[i].Counts)
	}
	var values []any
	for _, p := range c.By {
		values = append(values, p.Of(group.Members[0]))
	}
	none := math.NaN()
	return Contender{
		Name:            group.Name,
		Values:          values,
		Best:            Entry{Config: database.Config{Value: none}, Std: none},
		Configs:         len(group.Members),
		Diverged:        float64(counts.Diverged) / float64(counts.Runs),
		Pruned:          float64(counts.Pruned) / float64(counts.Runs),
		ToTarget:        none,
		UpdatesToTarget: none,
		LowestGoodRate:  none,
		HighestGoodRate: none,
	}
}

// ReachesTarget reports whether a value is at least as good as the target.
func (c *Comparison) ReachesTarget(mean float64) bool {
	const slack = 1e-12 // means summed in another order differ in their last digits
	return scalar.Finite(mean) && c.Loss(mean) <= c.Loss(c.Target)+slack*math.Abs(c.Target)
}

func (c *Comparison) goodRates(group Group) (low, high float64) {
	rate := c.rate()
	if rate == nil || c.IsBy(rate.name) {
		return math.NaN(), math.NaN()
	}
	best := c.Configs[group.Members[0]].Value
	worstGood := c.Loss(best) + goodMargin*c.room(best)
	optimizer := c.column("optimizer")
	var rates []float64
	for _, i := range group.Members {
		if c.Loss(c.Configs[i].Value) > worstGood {
			break
		}
		if optimizer.value(i) != optimizer.value(group.Members[0]) {
			continue // its rates are on another scale
		}
		if x := numberOf(rate.value(i)); x > 0 {
			rates = append(rates, x)
		}
	}
	if len(rates) == 0 {
		return math.NaN(), math.NaN()
	}
	return slices.Min(rates), slices.Max(rates)
}

// IsInUpdates reports whether the time to the target is counted in updates.
func (c *Comparison) IsInUpdates() bool { return c.CountsUpdates() && c.Epochs == nil }

// IsBy reports whether a parameter is one of those that are compared.
func (c *Comparison) IsBy(name string) bool {
	return slices.ContainsFunc(c.By, func(p *Param) bool { return p.Name == name })
}

// manyTries is the number of configs from which one more makes no difference.
const manyTries = 10

// Imbalance returns the contenders with the most and the fewest configs, and whether the difference matters.
func (c Comparison) Imbalance() (most, fewest Contender, unfair bool) {
	byConfigs := func(a, b Contender) int { return a.Configs - b.Configs }
	most = slices.MaxFunc(c.Rows, byConfigs)
	fewest = slices.MinFunc(c.Rows, byConfigs)
	allowed := 0
	if fewest.Configs >= manyTries {
		allowed = 1
	}
	return most, fewest, most.Configs-fewest.Configs > allowed
}
