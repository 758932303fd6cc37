package analysis

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Comparison sets each value of one parameter, at its own best config, beside the others.
type Comparison struct {
	*Block
	By     *Param
	Epochs any     // that all its configs share, if that is a parameter
	Target float64 // the value of the middle contender; NaN if none has a ranked config
	Rows   []Contender
}

// A Contender is one value of the parameter. Numbers that it lacks are NaN.
type Contender struct {
	Name     string
	Best     Entry // without Scores if no config can be ranked
	Configs  int
	Diverged float64 // share of runs
	ToTarget float64 // the first step at which the best config reaches the target
	// The lowest and highest rate at which it comes within goodMargin of its own best.
	LowestGoodRate, HighestGoodRate float64
}

const (
	goodMargin    = 0.1
	maxContenders = 200
)

// Decades is the width of the range of good rates, or NaN.
func (c Contender) Decades() float64 { return math.Log10(c.HighestGoodRate / c.LowestGoodRate) }

// Compare compares by the named parameter, or the optimizer. Configs with different epochs are kept apart.
func (b *Block) Compare(ctx context.Context, r *database.Reader, name string) ([]Comparison, error) {
	by, err := b.Grouping(name)
	if err != nil {
		return nil, err
	}
	if by == nil {
		return nil, input.Error{Err: errNoOptimizer}
	}
	epochs := b.find("epochs")
	if epochs == by {
		epochs = nil
	}
	lengths := []any{nil}
	if epochs != nil {
		lengths = append(slices.Clone(epochs.Levels), nil)
	}
	groups := b.GroupBy(by)
	var all []Comparison
	for _, length := range lengths {
		contenders := b.narrow(groups, func(i int) bool { return epochs.Of(i) == length })
		if len(contenders) == 0 {
			continue
		}
		c := Comparison{Block: b, By: by, Epochs: length}
		if err := c.fill(ctx, r, atMost(maxContenders, contenders)); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

var errNoOptimizer = errors.New("these runs have no optimizer; name a parameter to compare with --by")

// narrow keeps some members of each group, and returns the groups that still have any, the best first.
func (b *Block) narrow(groups []Group, keep func(config int) bool) []Group {
	var narrowed []Group
	for _, group := range groups {
		members := slices.DeleteFunc(slices.Clone(group.Members), func(i int) bool { return !keep(i) })
		if len(members) > 0 {
			narrowed = append(narrowed, Group{Name: group.Name, Members: members})
		}
	}
	slices.SortFunc(narrowed, func(g, h Group) int { return b.compareConfigs(g.Members[0], h.Members[0]) })
	return narrowed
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
		row.LowestGoodRate, row.HighestGoodRate = c.goodRates(groups[i])
		step, reached, err := r.FirstReaching(ctx, best.Runs(), c.Metric, c.reachesTarget)
		if err != nil {
			return err
		}
		if reached {
			row.ToTarget = float64(step)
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
	none := math.NaN()
	return Contender{
		Name:            group.Name,
		Best:            Entry{Config: database.Config{Value: none}, Std: none},
		Configs:         len(group.Members),
		Diverged:        float64(counts.Diverged) / float64(counts.Runs),
		ToTarget:        none,
		LowestGoodRate:  none,
		HighestGoodRate: none,
	}
}

func (c *Comparison) reachesTarget(mean float64) bool {
	const slack = 1e-12 // means summed in another order differ in their last digits
	return scalar.Finite(mean) && c.Loss(mean) <= c.Loss(c.Target)+slack*math.Abs(c.Target)
}

func (c *Comparison) goodRates(group Group) (low, high float64) {
	rate := c.rate()
	if rate == nil || rate.name == c.By.Name {
		return math.NaN(), math.NaN()
	}
	best := c.Configs[group.Members[0]].Value
	worstGood := c.Loss(best) + goodMargin*c.room(best)
	var rates []float64
	for _, i := range group.Members {
		if c.Loss(c.Configs[i].Value) > worstGood {
			break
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
