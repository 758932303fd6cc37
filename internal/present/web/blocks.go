package web

import (
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
)

// A blockCache keeps the blocks of the sweep that was visited last, which its page and all its parts need.
// Loading for one visit at a time also leaves a running sweep its cores.
type blockCache struct {
	mutex      sync.Mutex
	query      string
	revisions  string // of the problems, when the blocks were loaded
	loaded     time.Time
	identities []analysis.Identity
}

// prepareBlock loads the chosen block, and starts on what its figures need while the page is on its way.
// An error is left for whoever needs the block.
func (v *visit) prepareBlock() {
	if b, err := v.chosenBlock(); err == nil && b.Ranked > 0 {
		b.Prepare()
	}
}

// loadIdentities returns the blocks of the sweep that the address names, the current ones first.
func (v *visit) loadIdentities() ([]analysis.Identity, error) {
	query := analysis.Query{
		Filter: database.Filter{Sweep: v.get("name")},
		Metric: v.get("metric"),
		Goal:   objective.Goal(v.get("goal")),
		At:     analysis.At(v.get("at")),
	}
	if query.At != "" && query.At != analysis.Final && query.At != analysis.Best {
		return nil, badRequest("a run's value is final or best, not %q", query.At)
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
		return cache.identities, nil
	}
	blocks, err := analysis.Blocks(v.ctx, v.reader, query)
	if err != nil {
		return nil, err
	}
	identities, err := analysis.Identify(v.ctx, v.reader, blocks)
	if err != nil {
		return nil, err
	}
	cache.query = queryText
	cache.revisions = revisions
	cache.loaded = time.Now()
	cache.identities = identities
	return identities, nil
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

// rankingNames are those in an address that choose a block.
var rankingNames = []string{"name", "metric", "goal", "at", "block"}

// chosenBlock returns the block that the address names.
func (v *visit) chosenBlock() (*analysis.Block, error) {
	identities, err := v.identities()
	if err != nil {
		return nil, err
	}
	if len(identities) == 0 {
		_, err := analysis.Answerable(nil)
		return nil, err
	}
	return v.choose(identities), nil
}

// choose returns the block that has the config which the address names, or else the first.
func (v *visit) choose(identities []analysis.Identity) *analysis.Block {
	config, _ := strconv.ParseInt(v.get("block"), 10, 64) // no config has the ID 0
	for _, id := range identities {
		if id.Block.HasConfig(config) {
			return id.Block
		}
	}
	return identities[0].Block
}
