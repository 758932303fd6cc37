package web

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func sweepsView(v *visit) (map[string]any, error) {
	sweeps, err := v.reader.Sweeps(v, "")
	slices.Reverse(sweeps)
	return map[string]any{"Title": "Sweeps", "Sweeps": sweeps}, err
}

func (v *visit) query() analysis.Query {
	return analysis.Query{Filter: store.Filter{Sweep: v.get("name")}, Metric: v.get("metric"), Goal: v.get("goal"), AtBest: v.get("at") == "best"}
}

// blockName stays the same while a running sweep gains blocks.
func blockName(b *analysis.Block) string {
	return fmt.Sprintf("%s, %s", b.Subject(), words.Count(b.Seeds, "seed"))
}

// chosen returns the block that the address names, or else the first.
func (v *visit) chosen(blocks []*analysis.Block) (*analysis.Block, error) {
	if len(blocks) == 0 {
		_, err := analysis.Answerable(blocks)
		return nil, err
	}
	return blocks[max(0, slices.IndexFunc(blocks, func(b *analysis.Block) bool { return blockName(b) == v.get("block") }))], nil
}

const leadersShown = 10

type tab struct {
	Name, Link string
	Current    bool
}

// sweepView reads only the best configs. The comparison and the figures need them all, and come as parts.
func sweepView(v *visit) (map[string]any, error) {
	data := map[string]any{"Title": v.get("name")}
	query := v.query()
	query.Top = leadersShown
	blocks, err := analysis.Blocks(v, v.reader, query)
	sweeps, listErr := v.reader.Sweeps(v, v.get("name"))
	if len(sweeps) > 0 {
		data["Sweep"] = sweeps[0]
	}
	if err = cmp.Or(err, listErr); err != nil {
		return data, err
	}
	b, err := v.chosen(blocks)
	if err != nil {
		return data, err
	}
	var tabs []tab
	for _, other := range blocks {
		tabs = append(tabs, tab{blockName(other), v.with("block", blockName(other), "x", "", "y", "", "by", ""), other == b})
	}
	data["Tabs"], data["Block"] = tabs, b
	if data["Advice"], err = b.Advice(v, v.reader); err != nil || b.Ranked == 0 {
		return data, cmp.Or(err, b.WhyUnranked())
	}
	leaders, err := b.Leaders(v, v.reader, leadersShown)
	if err != nil {
		return data, err
	}
	data["Leaders"], data["Winner"], data["Value"] = b.LeaderTable(leaders), b.Describe(0), analysis.Short(leaders[0].Value)
	part := func(path string, more ...any) string {
		return link(path, append(more, "name", v.get("name"), "block", blockName(b), "metric", v.get("metric"), "goal", v.get("goal"), "at", v.get("at"), "by", v.get("by"))...)
	}
	var figures []string
	for _, kind := range figure.KindsFor(b) {
		y := pick.If(kind == "heatmap", v.get("y"), "")
		figures = append(figures, part("/part/figure", "kind", kind, "x", v.get("x"), "y", y))
	}
	data["Figures"], data["Metrics"] = figures, leaders[0].Finals().Names()
	data["Axes"] = []struct{ Name, Label string }{{"by", "Compare by"}, {"x", "x axis"}, {"y", "Heatmap's y axis"}}
	if by, _ := b.Grouping(v.get("by")); by != nil && len(by.Levels) > 1 {
		data["Compare"] = part("/part/compare")
	}
	return data, nil
}

// A blockCache keeps the latest sweep's whole blocks for its parts. Loading one at a time also leaves a running sweep its cores.
type blockCache struct {
	mutex      sync.Mutex
	query, key string
	loaded     time.Time
	blocks     []*analysis.Block
}

func (v *visit) wholeBlock() (*analysis.Block, error) {
	query, cache := v.query(), &v.blocks
	problems, err := v.reader.Problems(v, query.Filter)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(v.reader.Root, query)
	for _, p := range problems {
		key += fmt.Sprint(" ", p.ID, " ", p.Revision, p.Metric, p.Maximize)
	}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	// What was loaded while this visit waited its turn is fresh enough, even if the sweep has moved on.
	if fresh := cache.query == fmt.Sprint(query) && cache.loaded.After(v.began); cache.key != key && !fresh {
		blocks, err := analysis.Blocks(v, v.reader, query)
		if err != nil {
			return nil, err
		}
		cache.key, cache.query, cache.blocks, cache.loaded = key, fmt.Sprint(query), blocks, time.Now()
	}
	return v.chosen(cache.blocks)
}

func figureView(v *visit) (map[string]any, error) {
	if !slices.Contains(figure.Kinds, v.get("kind")) {
		return nil, sweep.InputError{Err: words.Unknown("plot", v.get("kind"), figure.Kinds)}
	}
	b, err := v.wholeBlock()
	if err != nil {
		return nil, err
	}
	f, err := figure.New(v, v.reader, b, v.get("kind"), figure.Options{X: v.get("x"), Y: v.get("y"), By: v.get("by")})
	if err != nil {
		return nil, err
	}
	return map[string]any{"Figure": drawn(f)}, nil
}

func compareView(v *visit) (map[string]any, error) {
	b, err := v.wholeBlock()
	if err != nil {
		return nil, err
	}
	comparisons, err := b.Compare(v, v.reader, v.get("by"))
	return map[string]any{"Comparisons": comparisons}, err
}
