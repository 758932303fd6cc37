package web

import (
	"fmt"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/words"
)

// A blockCache keeps the blocks of the sweep that was visited last, which its page and all its parts need.
// Loading for one visit at a time also leaves a running sweep its cores.
type blockCache struct {
	mutex     sync.Mutex
	query     string
	revisions string // of the problems, when the blocks were loaded
	loaded    time.Time
	blocks    []*analysis.Block
}

// blocks returns the blocks of the sweep that the address names.
func (v *visit) blocks() ([]*analysis.Block, error) {
	query := analysis.Query{
		Filter: database.Filter{Sweep: v.get("name")},
		Metric: v.get("metric"),
		Goal:   objective.Goal(v.get("goal")),
		At:     analysis.At(v.get("at")),
	}
	revisions, err := v.revisions(query.Filter)
	if err != nil {
		return nil, err
	}
	queryText := fmt.Sprintf("%#v", query)

	cache := v.cache
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	// What was loaded while this visit waited its turn is fresh enough, even if the sweep has moved on.
	fresh := cache.revisions == revisions || cache.loaded.After(v.began)
	if cache.query == queryText && fresh {
		return cache.blocks, nil
	}
	blocks, err := analysis.Blocks(v.ctx, v.reader, query)
	if err != nil {
		return nil, err
	}
	cache.query = queryText
	cache.revisions = revisions
	cache.loaded = time.Now()
	cache.blocks = blocks
	return blocks, nil
}

// revisions returns a text that changes whenever the selected problems or their rankings may have.
func (v *visit) revisions(filter database.Filter) (string, error) {
	problems, err := v.reader.Problems(v.ctx, filter)
	text := v.reader.Root // differs between databases
	for _, problem := range problems {
		shown := *problem
		shown.Baseline = nil // its address differs at each reading
		text += fmt.Sprint(shown)
	}
	return text, err
}

// chosenBlock returns the block that the address names.
func (v *visit) chosenBlock() (*analysis.Block, error) {
	blocks, err := v.blocks()
	if err != nil {
		return nil, err
	}
	return v.choose(blocks)
}

// choose returns the block that the address names, or else the first.
func (v *visit) choose(blocks []*analysis.Block) (*analysis.Block, error) {
	if len(blocks) == 0 {
		_, err := analysis.Answerable(blocks)
		return nil, err
	}
	for _, b := range blocks {
		if blockName(b) == v.get("block") {
			return b, nil
		}
	}
	return blocks[0], nil
}

// blockName stays the same while a running sweep gains blocks.
func blockName(b *analysis.Block) string {
	return b.Subject() + ", " + words.Count(b.Seeds, "seed")
}
