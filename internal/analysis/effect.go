package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/words"
)

// This file finds the parameters that make no difference. Twins, two configs with the same curves, raise the suspicion.
// It stands only if all configs that differ in nothing else have the same value.

const (
	// twinsAmong is how many of the leading configs are searched for twins.
	twinsAmong = 64
	// Twins are compared in this many seeds, and their metric at about this many steps.
	twinSeeds  = 3
	twinPoints = 50
	// mostPrunedCompared is how many pruned configs may have their curves read.
	mostPrunedCompared = 64
)

// ofMachine matches the names of series that differ between any two runs, whatever they compute.
var ofMachine = words.Pattern(`(?i)time|elapsed|duration|speed|throughput|memory|/s$|` +
	`(^|[^a-z])(s|ms|secs?|seconds?|eta|mem|fps|system)($|[^a-z])`)

// WithoutEffect names the parameters that vary, but make no difference to any curve.
func (b *Block) WithoutEffect(ctx context.Context, r *database.Reader) ([]string, error) {
	if b.WeighsSeveral() { // twins may differ in just the time or memory that is weighed
		return nil, nil
	}
	if known := b.ignored.Load(); known != nil {
		return *known, nil
	}
	names, err := b.findWithoutEffect(ctx, r)
	if err == nil {
		b.ignored.Store(&names)
	}
	return names, err
}

func (b *Block) findWithoutEffect(ctx context.Context, r *database.Reader) ([]string, error) {
	suspects, err := b.differingInTwins(ctx, r)
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	suspects = slices.DeleteFunc(suspects, func(c *column) bool { return b.matter([]*column{c}) })
	// Random draws never differ in just one parameter, so the suspects are also judged together.
	if len(suspects) == 0 || b.matter(suspects) {
		return nil, nil
	}
	if differ, err := b.prunedDiffer(ctx, r, suspects); differ || err != nil {
		return nil, err
	}
	var names []string
	for _, c := range suspects {
		if b.wasTestedAmong(c, suspects) {
			names = append(names, c.name)
		}
	}
	return names, nil
}

// differingInTwins returns the parameters in which some twins differ.
func (b *Block) differingInTwins(ctx context.Context, r *database.Reader) ([]*column, error) {
	leaders := b.top(twinsAmong)
	found := map[*column]bool{}
	outlines := map[outlineKey]string{}
	for place := 1; place < len(leaders); place++ {
		i := leaders[place-1]
		j := leaders[place]
		if b.Configs[i].Value != b.Configs[j].Value {
			continue
		}
		news := slices.DeleteFunc(slices.Clone(b.columns()), func(c *column) bool {
			return !c.varies || c.same(i, j) || found[c]
		})
		if len(news) == 0 {
			continue
		}
		twins, err := b.areTwins(ctx, r, i, j, outlines)
		if err != nil {
			return nil, err
		}
		for _, c := range news {
			found[c] = twins
		}
	}
	return slices.DeleteFunc(slices.Clone(b.columns()), func(c *column) bool { return !found[c] }), nil
}

type outlineKey struct {
	config     int
	withPoints bool
}

// areTwins adds to the outlines that are known, since most configs are compared with both their neighbours.
func (b *Block) areTwins(ctx context.Context, r *database.Reader, i, j int, known map[outlineKey]string) (bool, error) {
	for _, withPoints := range []bool{false, true} { // most pairs differ already in what is quick to read
		first := outlineKey{config: i, withPoints: withPoints}
		second := outlineKey{config: j, withPoints: withPoints}
		for _, key := range []outlineKey{first, second} {
			if _, isKnown := known[key]; isKnown {
				continue
			}
			outline, err := b.outline(ctx, r, key.config, withPoints)
			if err != nil {
				return false, err
			}
			known[key] = outline
		}
		if known[first] != known[second] {
			return false, nil
		}
	}
	return true, nil
}

// outline writes down the curves of a config in enough detail to tell them from others, however long they are.
func (b *Block) outline(ctx context.Context, r *database.Reader, i int, withPoints bool) (string, error) {
	runs, err := b.RunsOf(ctx, r, i)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, run := range atMost(twinSeeds, runs) {
		summary, err := r.Summary(ctx, run)
		if err != nil {
			return "", err
		}
		for _, stats := range summary {
			// A program may well echo a parameter that it never uses.
			if !ofMachine().MatchString(stats.Name) && b.column(stats.Name) == nil {
				fmt.Fprintln(&text, stats.Name, stats.Points, stats.Last.Value, stats.Min.Value, stats.Max.Value)
			}
		}
		if !withPoints {
			continue
		}
		sample, err := r.Sample(ctx, run, b.Metric, twinPoints)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&text, sample.Steps, sample.Values)
	}
	return text.String(), nil
}

// matter reports whether two configs that differ only in these parameters have different results.
func (b *Block) matter(free []*column) bool {
	return b.anyPair(free, func(i, j int) bool { return b.Loss(b.Configs[i].Value) != b.Loss(b.Configs[j].Value) })
}

// wasTestedAmong reports whether two ranked configs differ in a parameter, and otherwise only in the free ones.
func (b *Block) wasTestedAmong(c *column, free []*column) bool {
	return b.anyPair(free, func(i, j int) bool { return b.isRanked(i) && !c.same(i, j) })
}

// anyPair tests each config that is ranked or diverged with the first one that agrees in all but the free parameters.
func (b *Block) anyPair(free []*column, test func(i, j int) bool) bool {
	keyOf := b.keyBesides(free)
	firsts := map[string]int{}
	for i := range b.Configs {
		if !b.isRanked(i) && b.Configs[i].Diverged == 0 {
			continue
		}
		key := keyOf(i)
		first, seen := firsts[key]
		if !seen {
			firsts[key] = i
		} else if test(first, i) {
			return true
		}
	}
	return false
}

// keyBesides returns a function that gives configs the same key if they agree in all but the free parameters.
func (b *Block) keyBesides(free []*column) func(config int) string {
	fixed := slices.DeleteFunc(slices.Clone(b.columns()), func(c *column) bool {
		return !c.varies || slices.Contains(free, c)
	})
	return func(config int) string {
		var key strings.Builder
		for _, c := range fixed {
			key.WriteString(c.literals[c.codes[config]])
			key.WriteByte(',')
		}
		return key.String()
	}
}

// prunedDiffer reports whether a pruned config had left the curve of a ranked one that differs only in the free
// parameters. A search that has closed in on the best value may complete nothing but twins.
func (b *Block) prunedDiffer(ctx context.Context, r *database.Reader, free []*column) (bool, error) {
	keyOf := b.keyBesides(free)
	ranked := map[string]int{}
	for i := range b.Configs {
		if b.isRanked(i) {
			ranked[keyOf(i)] = i
		}
	}
	compared := 0
	for i := 0; i < len(b.Configs) && compared < mostPrunedCompared; i++ {
		if b.Configs[i].Pruned == 0 {
			continue
		}
		other, found := ranked[keyOf(i)]
		if !found {
			continue
		}
		compared++
		if differ, err := b.beginDifferently(ctx, r, i, other); differ || err != nil {
			return differ, err
		}
	}
	return false, nil
}

// beginDifferently compares the first points that two configs both have, in their first seed.
func (b *Block) beginDifferently(ctx context.Context, r *database.Reader, i, j int) (bool, error) {
	var curves [][]float64
	for _, config := range []int{i, j} {
		runs, err := b.RunsOf(ctx, r, config)
		if err != nil || len(runs) == 0 {
			return false, err
		}
		start, err := r.Page(ctx, runs[0], b.Metric, math.MinInt64, twinPoints)
		if err != nil {
			return false, err
		}
		curves = append(curves, start.Values)
	}
	shared := min(len(curves[0]), len(curves[1]))
	return !slices.Equal(curves[0][:shared], curves[1][:shared]), nil
}
