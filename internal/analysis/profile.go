package analysis

import (
	"context"
	"math"

	"github.com/sweep/sweep/store"
)

// Bins divides a parameter's values into runs of neighbours.
type Bins struct {
	Param *Param
	Ticks []any // the middle value of each
}

// Bins returns at most n bins. Few values, or values without an order, keep one each.
func (p *Param) Bins(n int) Bins {
	if len(p.Levels) <= max(n, 8) || !p.Numeric && len(p.Levels) <= 50 {
		return Bins{p, p.Levels}
	}
	bins := Bins{Param: p}
	for bin := range n {
		bins.Ticks = append(bins.Ticks, p.Levels[(2*bin+1)*len(p.Levels)/(2*n)])
	}
	return bins
}

// Of returns the bin of the i-th config, or -1.
func (b Bins) Of(i int) int {
	if b.Param.level[i] < 0 {
		return -1
	}
	return int(b.Param.level[i]) * len(b.Ticks) / len(b.Param.Levels)
}

// A Cell is the best of some configs.
type Cell struct {
	Index    int     // in Block.Configs
	Value    float64 // NaN if none of them can be ranked
	Diverged bool    // none can be ranked, and some diverged
	Run      int64
}

// best returns the best member of each cell, and nil for a cell without any that has a verdict.
func (b *Block) best(ctx context.Context, r *store.Reader, members []int, size int, cellOf func(i int) int) ([]*Cell, error) {
	cells, byConfig := make([]*Cell, size), map[int64]*Cell{}
	for _, i := range members {
		c := b.Configs[i]
		if at := cellOf(i); at >= 0 && cells[at] == nil && (i < b.Ranked || c.Diverged > 0) {
			cells[at] = &Cell{Index: i, Value: c.Value, Diverged: math.IsNaN(c.Value)}
			byConfig[c.ID] = cells[at]
		}
	}
	ids := make([]int64, 0, len(byConfig))
	for id := range byConfig {
		ids = append(ids, id)
	}
	return cells, r.TellingRuns(ctx, ids, func(config, run int64) { byConfig[config].Run = run })
}

// A Profile is one group's best result at each value of a parameter, whatever the other parameters are.
type Profile struct {
	Name  string
	Cells []*Cell // in the order of the parameter
}

// Sensitivity returns each group's profile along x.
func (b *Block) Sensitivity(ctx context.Context, r *store.Reader, x, by *Param) (profiles []Profile, err error) {
	if by == x {
		by = nil
	}
	groups := b.GroupBy(by)
	groups = groups[:min(len(groups), MaxLines)]
	for _, g := range groups {
		n := 64
		if len(x.Levels) > len(g.Members)/2 && len(b.Varying()) > 2 { // random draws: one to a bin would only show noise
			n = min(max(len(g.Members)/4, 12), 40)
		}
		bins := x.Bins(n)
		cells, err := b.best(ctx, r, g.Members, len(bins.Ticks), bins.Of)
		if err != nil {
			return nil, err
		}
		profile := Profile{Name: g.Name}
		for _, cell := range cells {
			if cell != nil {
				profile.Cells = append(profile.Cells, cell)
			}
		}
		if profile.Cells != nil {
			profiles = append(profiles, profile)
		}
	}
	return profiles, nil
}

// A Heatmap holds the best result for each pair of values of two parameters.
type Heatmap struct {
	X, Y  Bins
	Cells []*Cell // row after row
}

// Heatmap crosses two parameters.
func (b *Block) Heatmap(ctx context.Context, r *store.Reader, x, y *Param) (h Heatmap, err error) {
	bins := func(p *Param) Bins {
		if len(p.Levels) <= 32 && len(p.Levels) <= len(b.Configs)/2 {
			return p.Bins(32)
		}
		return p.Bins(max(4, min(24, int(math.Sqrt(float64(len(b.Configs))/2)))))
	}
	h = Heatmap{X: bins(x), Y: bins(y)}
	h.Cells, err = b.best(ctx, r, b.GroupBy(nil)[0].Members, len(h.X.Ticks)*len(h.Y.Ticks), func(i int) int {
		if h.X.Of(i) < 0 || h.Y.Of(i) < 0 {
			return -1
		}
		return h.Y.Of(i)*len(h.X.Ticks) + h.X.Of(i)
	})
	return h, err
}
