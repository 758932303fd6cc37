package sweep

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// oftenMisplaced are keys that people add at the end of a file, where they land in its last table.
var oftenMisplaced = []string{"task", "seeds", "method", "trials", "metric", "goal", "timeout"}

var flagPlaceholder = words.Pattern(`^(?:-[-\w.]+=)?\{(\w+)\}$`)

// Doubts points out what is allowed in the file, but more likely a slip.
func (s *Spec) Doubts() (doubts []string) {
	doubt := func(key []string, format string, args ...any) {
		doubts = append(doubts, s.Blame(fmt.Errorf(format, args...), key...).Error())
	}
	names := []string{"seed"}
	for _, e := range s.entries {
		names = append(names, e.Name)
		switch r := e.Range; {
		case s.Command != nil && slices.Contains(oftenMisplaced, e.Name):
			doubt(e.key, "%s is passed to the program as a parameter; if it is meant for the sweep, move it above the first [table]", e.Name)
		case r == nil:
		case r.Scale == Linear && r.Min > 0 && r.Min < 1 && r.Max >= 1000*r.Min && r.Step == 0:
			doubt(e.key, "the range of %s spans decades, but its points are spaced evenly; log = true would spread them over all", e.Name)
		case s.Command != nil && !r.Whole && r.Step == 0 && r.Min >= 2 && r.Min == math.Trunc(r.Min) && r.Max == math.Trunc(r.Max) && r.Count == 0:
			doubt(e.key, "%s gets fractions; add int = true if it counts something", e.Name)
		}
	}
	for _, word := range s.Command {
		if match := flagPlaceholder().FindStringSubmatch(word); match != nil && !slices.Contains(names, match[1]) {
			doubt([]string{"command"}, "{%s} is no parameter (%s), so it is passed as it stands", match[1], strings.Join(distinct(slices.Clone(names)), ", "))
		}
	}
	return doubts
}
