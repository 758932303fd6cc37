package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A Comparison sets each value of one parameter, at its own best config, beside the others.
type Comparison struct {
	*Block
	By     *Param
	Epochs any // that all configs share, if that is a parameter
	Target float64
	Rows   []Contender
}

// A Contender is one value of the parameter.
type Contender struct {
	Name     string
	Best     Entry // its Value is NaN if no config can be ranked
	Configs  int
	Diverged float64 // share of runs
	ToTarget float64 // the first step at which the best config reaches the target; NaN if it never does
	// GoodRates are the lowest and highest rate at which it comes within goodMargin of its own best.
	GoodRates [2]float64
}

const goodMargin = 0.1

// Decades is the width of the range of good rates, or NaN.
func (c Contender) Decades() float64 { return math.Log10(c.GoodRates[1] / c.GoodRates[0]) }

// Compare compares by the named parameter, or the optimizer. Configs with different epochs are kept apart.
func (b *Block) Compare(ctx context.Context, r *store.Reader, name string) (all []Comparison, err error) {
	by, err := b.Grouping(name)
	if by == nil && err == nil {
		err = sweep.InputError{Err: errors.New("these runs have no optimizer; name a parameter to compare with --by")}
	}
	if err != nil {
		return nil, err
	}
	epochs, lengths := b.find("epochs"), []any{nil}
	if epochs == by {
		epochs = nil
	} else if epochs != nil {
		lengths = append(slices.Clone(epochs.Levels), nil)
	}
	groups := b.GroupBy(by)
	for _, length := range lengths {
		var parts []Group
		for _, g := range groups {
			if members := slices.DeleteFunc(slices.Clone(g.Members), func(i int) bool { return epochs.Of(i) != length }); len(members) > 0 {
				parts = append(parts, Group{g.Name, members})
			}
		}
		if slices.SortFunc(parts, func(g, h Group) int { return g.Members[0] - h.Members[0] }); len(parts) == 0 {
			continue
		}
		c := Comparison{Block: b, By: by, Epochs: length}
		if err := c.fill(ctx, r, parts[:min(len(parts), maxContenders)]); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

const maxContenders = 200

func (c *Comparison) fill(ctx context.Context, r *store.Reader, groups []Group) error {
	var champions []int
	for _, g := range groups {
		if g.Members[0] < c.Ranked {
			champions = append(champions, g.Members[0])
		}
	}
	entries, err := c.entries(ctx, r, champions)
	if err != nil {
		return err
	}
	// The middle contender sets the target. The worst would often set one that all reach at once.
	if c.Target = math.NaN(); len(entries) > 0 {
		c.Target = entries[len(entries)/2].Value
	}
	for i, g := range groups {
		nan := math.NaN()
		row := Contender{Name: g.Name, Configs: len(g.Members), ToTarget: nan, GoodRates: [2]float64{nan, nan}, Best: Entry{Config: store.Config{Value: nan}, Std: nan}}
		var counts store.Counts
		for _, member := range g.Members {
			counts.Add(c.Configs[member].Counts)
		}
		if row.Diverged = float64(counts.Diverged) / float64(counts.Runs); i < len(entries) {
			row.Best, row.GoodRates = entries[i], c.goodRates(g)
			curve, err := CurveOf(ctx, r, c.Metric, row.Best.Runs()...)
			if err != nil {
				return err
			}
			// Means summed in another order differ in their last digits.
			if at := slices.IndexFunc(curve.Mean, func(x float64) bool { return c.loss(x) <= c.loss(c.Target)+1e-12*math.Abs(c.Target) }); at >= 0 {
				row.ToTarget = curve.Steps[at]
			}
		}
		c.Rows = append(c.Rows, row)
	}
	return nil
}

func (c *Comparison) goodRates(g Group) [2]float64 {
	best, rate := c.Configs[g.Members[0]].Value, c.rate()
	low, high := math.Inf(1), 0.0
	for _, i := range g.Members {
		if c.loss(c.Configs[i].Value) > c.loss(best)+goodMargin*c.room(best) {
			break
		}
		if x, ok := rate.Of(i).(float64); ok && x > 0 && rate != c.By {
			low, high = min(low, x), max(high, x)
		}
	}
	if high == 0 {
		return [2]float64{math.NaN(), math.NaN()}
	}
	return [2]float64{low, high}
}

// Title says what is compared.
func (c Comparison) Title() string {
	title := fmt.Sprintf("%s: each %s at its best", c.Subject(), c.By.Name)
	if c.Epochs != nil {
		title += ", " + scalar.Text(c.Epochs) + " epochs"
	}
	if c.Seeds > 1 {
		title += fmt.Sprintf(", mean of %d seeds", c.Seeds)
	}
	return title
}

// Caveat says if the comparison is unfair, or returns "".
func (c Comparison) Caveat() string {
	byConfigs := func(a, b Contender) int { return a.Configs - b.Configs }
	least, most := slices.MinFunc(c.Rows, byConfigs), slices.MaxFunc(c.Rows, byConfigs)
	if most.Configs == least.Configs || most.Configs == least.Configs+1 && least.Configs >= 10 {
		return ""
	}
	return fmt.Sprintf("The budgets were unequal: %s had %d configs and %s had %d, and more tries find better results by luck alone. "+
		"`sweep plot budget` compares them at equal budgets.", most.Name, most.Configs, least.Name, least.Configs)
}

// Table lays the comparison out.
func (c Comparison) Table() Table {
	t := Table{Columns: []string{c.By.Name}}
	for _, row := range c.Rows {
		t.add(append(row.Best.Runs(), 0)[0], shortCell(scalar.FromText(row.Name)))
	}
	c.scoreColumns(&t, func(i int) Entry { return c.Rows[i].Best })
	for _, p := range c.Varying() {
		t.column(p.Name, func(i int) any {
			if best := c.Rows[i].Best; best.Scores != nil && p != c.By && p.Name != "epochs" {
				return shortCell(p.Of(best.Index))
			}
			return nil
		})
	}
	t.column("configs", func(i int) any { return c.Rows[i].Configs })
	t.column("diverged", func(i int) any { return fmt.Sprintf("%.0f%%", 100*c.Rows[i].Diverged) })
	if !math.IsNaN(c.Target) {
		t.column(c.Problems[0].StepName()+"s to "+Short(c.Target), func(i int) any {
			if steps := c.Rows[i].ToTarget; !math.IsNaN(steps) {
				return steps
			}
			return "never"
		})
	}
	t.column("good rates", func(i int) any {
		switch rates := c.Rows[i].GoodRates; {
		case math.IsNaN(rates[0]):
			return nil
		case rates[0] == rates[1]:
			return "only " + Short(rates[0])
		default:
			return fmt.Sprintf("%s to %s (%.1f decades)", Short(rates[0]), Short(rates[1]), c.Rows[i].Decades())
		}
	})
	return t
}
