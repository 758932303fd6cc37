package analysis

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
)

// This file finds the parameters that make no difference. Twins, two configs with the same curves, raise the suspicion.
// It stands only if all configs that differ in nothing else have the same value.

const (
	// twinsAmong is how many of the leading configs are searched for twins.
	twinsAmong = 64
	// Twins are compared in this many seeds, and their metric at about this many steps.
	twinSeeds  = 3
	twinPoints = 50
)

// ofMachine matches the names of series that differ between any two runs, whatever they compute.
var ofMachine = regexp.MustCompile(`(?i)time|elapsed|duration|speed|throughput|memory|/s$|` +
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
		twins, err := b.areTwins(ctx, r, i, j)
		if err != nil {
			return nil, err
		}
		for _, c := range news {
			found[c] = twins
		}
	}
	return slices.DeleteFunc(slices.Clone(b.columns()), func(c *column) bool { return !found[c] }), nil
}

func (b *Block) areTwins(ctx context.Context, r *database.Reader, i, j int) (bool, error) {
	first, err := b.outline(ctx, r, i)
	if err != nil {
		return false, err
	}
	second, err := b.outline(ctx, r, j)
	return first == second, err
}

// outline writes down the curves of a config in enough detail to tell them from others, however long they are.
func (b *Block) outline(ctx context.Context, r *database.Reader, i int) (string, error) {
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
			if !ofMachine.MatchString(stats.Name) && b.column(stats.Name) == nil {
				fmt.Fprintln(&text, stats.Name, stats.Points, stats.Last.Value, stats.Min.Value, stats.Max.Value)
			}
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
	fixed := slices.DeleteFunc(slices.Clone(b.columns()), func(c *column) bool {
		return !c.varies || slices.Contains(free, c)
	})
	firsts := map[string]int{}
	var key []byte
	for i := range b.Configs {
		if !b.isRanked(i) && b.Configs[i].Diverged == 0 {
			continue
		}
		key = key[:0]
		for _, c := range fixed {
			key = append(key, c.literals[c.codes[i]]...)
			key = append(key, ',')
		}
		first, seen := firsts[string(key)]
		if !seen {
			firsts[string(key)] = i
		} else if test(first, i) {
			return true
		}
	}
	return false
}
