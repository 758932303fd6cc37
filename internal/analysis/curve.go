package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/store"
)

// A Curve is a metric by step: the mean over some runs, and the band from their lowest to their highest.
type Curve struct {
	Name, Detail    string
	Run             int64 // the first
	Steps           []float64
	Mean, Low, High []float64
}

// CurveOf averages runs over the steps at which they all have a finite value.
func CurveOf(ctx context.Context, r *store.Reader, metric string, runs ...int64) (Curve, error) {
	var c Curve
	var counts []int
	for n, run := range runs {
		series, err := r.Series(ctx, run, metric)
		if err != nil {
			return c, err
		}
		if n == 0 {
			c = Curve{Run: run, Mean: make([]float64, len(series.Steps)), Low: slices.Clone(series.Values), High: series.Values}
			counts = make([]int, len(series.Steps))
			for _, step := range series.Steps {
				c.Steps = append(c.Steps, float64(step))
			}
		}
		at := 0
		for i, x := range series.Values {
			for at < len(c.Steps) && c.Steps[at] < float64(series.Steps[i]) {
				at++
			}
			if at < len(c.Steps) && c.Steps[at] == float64(series.Steps[i]) && !math.IsNaN(x) && !math.IsInf(x, 0) {
				c.Mean[at], c.Low[at], c.High[at] = c.Mean[at]+x/float64(len(runs)), min(c.Low[at], x), max(c.High[at], x)
				counts[at]++
			}
		}
	}
	kept := 0
	for i, count := range counts {
		if count == len(runs) {
			c.Steps[kept], c.Mean[kept], c.Low[kept], c.High[kept] = c.Steps[i], c.Mean[i], c.Low[i], c.High[i]
			kept++
		}
	}
	c.Steps, c.Mean, c.Low, c.High = c.Steps[:kept], c.Mean[:kept], c.Low[:kept], c.High[:kept]
	return c, nil
}

// MaxLines is the most lines that a picture can tell apart.
const MaxLines = 12

// Champions returns each group's best config. Groups without a ranked one are left out.
// If there is just one group, the best five configs stand in.
func (b *Block) Champions(by *Param) (groups []Group) {
	groups = slices.DeleteFunc(b.GroupBy(by), func(g Group) bool { return g.Members[0] >= b.Ranked })
	if by != nil && len(by.Levels) > 1 {
		return groups[:min(len(groups), MaxLines)]
	}
	groups = nil
	for i := range min(b.Ranked, 5) {
		groups = append(groups, Group{b.Describe(i), []int{i}})
	}
	return groups
}

// Curves returns a metric's curve for each champion.
func (b *Block) Curves(ctx context.Context, r *store.Reader, by *Param, metric string) (curves []Curve, err error) {
	for _, g := range b.Champions(by) {
		e, err := b.entry(ctx, r, g.Members[0])
		if err != nil {
			return nil, err
		}
		curve, err := CurveOf(ctx, r, metric, e.Runs()...)
		if err != nil {
			return nil, err
		}
		curve.Name, curve.Detail = g.Name, b.Describe(e.Index)
		curves = append(curves, curve)
	}
	return curves, nil
}
