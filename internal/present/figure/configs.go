package figure

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/words"
)

// This file serves the figures that have a mark or a line for each config.

// maxDots is the most configs that are all drawn as dots.
const maxDots = 1000

// sampledConfigs is about how many are drawn of more than there is room for. A larger sample would show no more.
const sampledConfigs = 300

// A cloud is the configs that a figure shows.
type cloud struct {
	*request
	byFate      map[analysis.Fate][]int // each best first
	shown, of   int
	runs        map[int64]int64 // that a click opens, by the config's ID
	winner      int             // its index, or noWinner
	isConfirmed bool
}

const noWinner = -1

// cloudOf thins out some configs. Those to keep are shown in any case, if they are among them.
func (q *request) cloudOf(ctx context.Context, configs []int, most int, keep ...int) (*cloud, error) {
	b := q.block
	if len(configs) > most {
		most = sampledConfigs
	}
	c := &cloud{request: q, byFate: b.Thin(configs, most), of: len(configs), winner: noWinner}
	if !b.HasFront() {
		winner, isConfirmed, err := b.FinalWinner(ctx, q.reader)
		if err != nil {
			return nil, err
		}
		if slices.Contains(configs, winner) {
			c.winner = winner
			c.isConfirmed = isConfirmed
			keep = append(keep, winner)
		}
	}
	for _, i := range keep {
		if !slices.Contains(c.byFate[analysis.IsRanked], i) {
			c.byFate[analysis.IsRanked] = append(c.byFate[analysis.IsRanked], i)
		}
	}
	ids := []int64{}
	for members := range maps.Values(c.byFate) {
		for _, i := range members {
			ids = append(ids, b.Configs[i].ID)
		}
	}
	c.shown = len(ids)
	c.runs = map[int64]int64{}
	err := q.reader.TellingRuns(ctx, ids, func(config, run int64) { c.runs[config] = run })
	return c, err
}

// title says if configs were left out for want of room.
func (c *cloud) title(what string) string {
	if c.of > maxParallelLines && c.shown < c.of {
		what += fmt.Sprintf(" (%s of %s configs)", words.Number(c.shown), words.Number(c.of))
	}
	return c.request.title(what)
}

func (c *cloud) winnerName() string {
	if c.isConfirmed {
		return "confirmed winner"
	}
	return "best"
}

// A placer returns where a config lies, if it has a place.
type placer func(config int) (x, y float64, ok bool)

func (c *cloud) dot(i int, x, y float64) point {
	return point{x: x, y: y, run: c.runs[c.block.Configs[i].ID], detail: c.describeConfig(i)}
}

func (c *cloud) dots(configs []int, place placer) []point {
	var points []point
	for _, i := range slices.Backward(configs) { // the best is drawn last
		if x, y, ok := place(i); ok {
			points = append(points, c.dot(i, x, y))
		}
	}
	return points
}

// addDots adds a line of loose marks, unless it would be empty.
func (f *Figure) addDots(l line, points []point) {
	l.points = points
	l.marked = true
	l.loose = true
	if len(points) > 0 {
		f.lines = append(f.lines, l)
	}
}

// markFates adds the configs that break a limit or stopped short of a score, and the winner's ring.
func (c *cloud) markFates(f *Figure, place placer) {
	breaking := c.dots(c.byFate[analysis.IsBreaking], place)
	f.addDots(line{name: string(analysis.IsBreaking), style: breakingStyle, tint: &violet}, breaking)
	if diverged := c.dots(c.byFate[analysis.IsDiverged], place); diverged != nil {
		f.lines = append(f.lines, line{tint: &amber, diverged: diverged})
	}
	for _, stop := range stopMarks {
		f.addStopped(stop.fate, c.dots(c.byFate[stop.fate], place)...)
	}
	if c.winner == noWinner {
		return
	}
	if winner := c.dots([]int{c.winner}, place); winner != nil {
		f.winner = &winner[0]
		f.winnerName = c.winnerName()
	}
}

// scoreAxis holds the scores of some configs, but for the few huge ones.
func (q *request) scoreAxis(label string, objective int, configs []int, leastCeiling float64) axis {
	var scores []float64
	for _, i := range configs {
		if score := q.block.ScoreOf(i, objective); !math.IsNaN(score) {
			scores = append(scores, score)
		}
	}
	ceiling := max(3*quantile(scores, 0.8), leastCeiling)
	return valueAxis(label, scores, ceiling, q.block.Objectives[objective].Maximizes())
}

func (c *cloud) scored() []int {
	return slices.Concat(c.byFate[analysis.IsRanked], c.byFate[analysis.IsBreaking])
}

// describeConfig names a config and its result.
func (q *request) describeConfig(i int) string {
	b := q.block
	config := answer.Describe(b, i)
	fate := b.FateOf(i)
	switch {
	case fate.IsStopped():
		return config + ", " + string(fate)
	case b.WeighsSeveral():
		return config + ", " + answer.DescribeScores(b, i) + q.ofSeeds()
	}
	return config + ", " + b.Metric + " " + answer.Short(b.Configs[i].Value) + q.ofSeeds()
}

// ofSeeds ends the name of a value that is a mean. It is empty for one seed.
func (q *request) ofSeeds() string {
	if q.block.Seeds > 1 {
		return fmt.Sprintf(" (mean of %d seeds)", q.block.Seeds)
	}
	return ""
}
