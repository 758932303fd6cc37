package sweepfile

import (
	"time"

	"github.com/sweep/sweep/param"
)

// A Budget is the most that a sweep's search may spend over all its starts. A field that is 0 sets no limit.
type Budget struct {
	Steps int64 // reports of the metric
	Time  time.Duration
}

// IsSet reports whether there is any limit.
func (b Budget) IsSet() bool { return b != Budget{} }

// Prunes reports whether runs may be stopped early, by either kind of pruning.
func (s *Spec) Prunes() bool { return s.Prune != nil || s.AutoPrune }

// IsOpenEnded reports whether only the budget says how many configs are drawn.
func (s *Spec) IsOpenEnded() bool { return s.Method != Grid && s.Trials == 0 && s.Budget.IsSet() }

func parseBudget(root *table) Budget {
	if !root.has("budget") {
		return Budget{}
	}
	const example = `budget needs steps, time or both, as in budget = { steps = 1500, time = "2h" }`
	if !root.isTable("budget") {
		root.failf("budget", example)
		return Budget{}
	}
	table := root.table("budget")
	table.allow("steps", "time")
	budget := Budget{
		Steps: int64(table.number("steps", param.Integers(1, 1e15), 0)),
		Time:  parseDuration(table, "time"),
	}
	if !budget.IsSet() {
		root.failf("budget", example)
	}
	return budget
}

// parsePrune reads prune = true, or the [prune] table.
func (s *Spec) parsePrune(root *table) {
	switch value := root.values["prune"].(type) {
	case nil:
	case bool:
		s.AutoPrune = value
	case map[string]any:
		prune := root.table("prune")
		prune.allow("first", "eta")
		s.Prune = &Prune{
			First: int(prune.number("first", param.Integers(1, 1e9), 3)),
			Eta:   int(prune.number("eta", param.Integers(2, 100), 3)),
		}
	default:
		root.failf("prune", "prune must be true, false or a table with first and eta")
	}
}
