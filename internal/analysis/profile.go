package analysis

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// Bins divides a parameter's levels into stretches of neighbours.
type Bins struct {
	Param *Param
	Ticks []any // the middle value of each
}

// Up to this many numbers, or words, always keep a bin each.
const (
	unbinnedNumbers = 8
	unbinnedWords   = 50
)

// bins returns at most n bins, unless the values are few.
func (p *Param) bins(n int) Bins {
	levels := len(p.Levels)
	if levels <= max(n, unbinnedNumbers) || !p.Numeric && levels <= unbinnedWords {
		return Bins{Param: p, Ticks: p.Levels}
	}
	bins := Bins{Param: p}
	for bin := range n {
		middle := (2*bin + 1) * levels / (2 * n)
		bins.Ticks = append(bins.Ticks, p.Levels[middle])
	}
	return bins
}

// of returns the bin of the i-th config, or noLevel.
func (b Bins) of(i int) int {
	level := b.Param.level(i)
	if level == noLevel {
		return noLevel
	}
	return level * len(b.Ticks) / len(b.Param.Levels)
}

// A Cell is the best of some configs.
type Cell struct {
	Index int     // in Block.Configs, so 0 for the winner
	Value float64 // NaN if none of them can be ranked
	Fate  Fate
	Run   int64
}

// cells spreads sorted configs over cells, and returns the best of each. A cell is nil if none in it is ranked
// or stopped. What went wrong says more than that a config was pruned.
func (b *Block) cells(
	ctx context.Context, r *database.Reader, configs []int, size int, cellOf func(config int) int,
) ([]*Cell, error) {
	cells := make([]*Cell, size)
	for _, i := range configs {
		at := cellOf(i)
		if at == noLevel || cells[at] != nil && cells[at].Fate != IsPruned {
			continue
		}
		if fate := b.FateOf(i); fate == IsRanked || fate.IsStopped() {
			cells[at] = &Cell{Index: i, Value: b.Configs[i].Value, Fate: fate}
		}
	}
	byID := map[int64]*Cell{}
	for _, cell := range cells {
		if cell != nil {
			byID[b.Configs[cell.Index].ID] = cell
		}
	}
	ids := slices.AppendSeq([]int64{}, maps.Keys(byID))
	err := r.TellingRuns(ctx, ids, func(config, run int64) { byID[config].Run = run })
	return cells, err
}

// A Profile is one group's best result at each value of a parameter, whatever the other parameters are.
type Profile struct {
	Name  string
	Cells []*Cell // in the order of the parameter
}

// Sensitivity returns each group's profile along x.
func (b *Block) Sensitivity(ctx context.Context, r *database.Reader, x, by *Param) ([]Profile, error) {
	if by == x {
		by = nil
	}
	var profiles []Profile
	for _, group := range atMost(MaxLines, b.GroupBy(by)) {
		bins := b.profileBins(x, len(group.Members))
		cells, err := b.cells(ctx, r, group.Members, len(bins.Ticks), bins.of)
		if err != nil {
			return nil, err
		}
		cells = slices.DeleteFunc(cells, func(c *Cell) bool { return c == nil })
		if len(cells) > 0 {
			profiles = append(profiles, Profile{Name: group.Name, Cells: cells})
		}
	}
	return profiles, nil
}

func (b *Block) profileBins(x *Param, configs int) Bins {
	const (
		gridBins       = 64
		drawsInBin     = 4 // with one random draw to a bin, the profile would only show noise
		fewestDrawBins = 12
		mostDrawBins   = 40
	)
	randomDraws := len(x.Levels) > configs/2 && len(b.VaryingNames()) > 2
	if randomDraws {
		return x.bins(min(max(configs/drawsInBin, fewestDrawBins), mostDrawBins))
	}
	return x.bins(gridBins)
}

// A Heatmap holds the best result for each pair of values of two parameters.
type Heatmap struct {
	X, Y  Bins
	Cells []*Cell // row after row
}

// Heatmap crosses two parameters.
func (b *Block) Heatmap(ctx context.Context, r *database.Reader, x, y *Param) (Heatmap, error) {
	columns := b.heatmapBins(x)
	rows := b.heatmapBins(y)
	cellOf := func(i int) int {
		if columns.of(i) == noLevel || rows.of(i) == noLevel {
			return noLevel
		}
		return rows.of(i)*len(columns.Ticks) + columns.of(i)
	}
	cells, err := b.cells(ctx, r, b.order(), len(columns.Ticks)*len(rows.Ticks), cellOf)
	return Heatmap{X: columns, Y: rows, Cells: cells}, err
}

func (b *Block) heatmapBins(p *Param) Bins {
	const (
		gridBins       = 32
		drawsInCell    = 2
		fewestDrawBins = 4
		mostDrawBins   = 24
	)
	isGrid := len(p.Levels) <= min(gridBins, b.Total/2)
	if isGrid {
		return p.bins(gridBins)
	}
	n := int(math.Sqrt(float64(b.Total) / drawsInCell))
	return p.bins(min(max(n, fewestDrawBins), mostDrawBins))
}
