package words

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

// Unknown reports a name that is not among the valid ones, with the nearest of them.
func Unknown(kind, name string, valid []string) error {
	const maxName = 80
	name = Shorten(name, maxName)
	if suggestion := nearest(name, valid); suggestion != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, suggestion)
	}
	if len(valid) > 0 {
		return fmt.Errorf("unknown %s %q; choose from %s", kind, name, List(valid))
	}
	return fmt.Errorf("unknown %s %q", kind, name)
}

// The costs of the ways in which a name can differ from the one that was meant.
const (
	initialsCost = 1 // learning_rate for lr
	editCost     = 2 // for each letter that is added, dropped or changed
	partCost     = 3 // mom for momentum: worse than one edit, and better than two
)

// nearest returns the first of the candidates that are nearest to the name, or "" if none is near.
func nearest(name string, candidates []string) string {
	// Up to half of the letters may be wrong, or two in a short name, but never all.
	maxEdits := max(2, len(name)/2)
	limit := min(maxEdits*editCost+1, len(name)*editCost)
	best := ""
	for _, candidate := range candidates {
		cost := distance(strings.ToLower(name), strings.ToLower(candidate))
		if cost < limit {
			best = candidate
			limit = cost
		}
	}
	return best
}

func distance(name, candidate string) int {
	cost := smetrics.WagnerFischer(name, candidate, editCost, editCost, editCost)
	switch {
	case overlaps(name, candidate):
		return min(cost, partCost, len(name)*editCost-1) // even a prefix of one letter is near
	case candidate == initials(name):
		return initialsCost
	}
	return cost
}

// overlaps reports whether the name begins the candidate, or one is a fair part of the other.
func overlaps(name, candidate string) bool {
	const minPart = 3
	if name != "" && strings.HasPrefix(candidate, name) {
		return true
	}
	if len(name) < minPart || len(candidate) < minPart {
		return false
	}
	return strings.Contains(name, candidate) || strings.Contains(candidate, name)
}

// initials shortens learning_rate to lr.
func initials(name string) string {
	short := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		short += word[:1]
	}
	return short
}
