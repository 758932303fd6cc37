package sweepfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/space"
)

// oftenMisplaced are keys that people add at the end of a file, where they land in its last table.
var oftenMisplaced = []string{"task", "seeds", "method", "trials", "metric", "goal", "timeout", "confirm"}

var flagPlaceholder = words.Pattern(`^(?:[-+\w.]+=)?\{([\w.]+)\}$`)

// Warnings points out what is allowed in the file, but more likely a slip.
func (s *Spec) Warnings() []string {
	var warnings []string
	names := []string{"seed"}
	for _, entry := range s.AllEntries() {
		names = append(names, entry.Name)
		if slip := s.slipIn(entry); slip != nil {
			warnings = append(warnings, s.Blame(slip, entry.key...).Error())
		}
	}
	for _, word := range s.templates() {
		match := flagPlaceholder().FindStringSubmatch(word)
		if match == nil || match[1] == "run_dir" || match[1] == "config" && s.Config != "" {
			continue
		}
		if !slices.Contains(names, match[1]) {
			known := strings.Join(lists.Distinct(names), ", ")
			slip := fmt.Errorf("{%s} is no parameter (%s), so it is passed as it stands", match[1], known)
			warnings = append(warnings, s.Blame(slip, "command").Error())
		}
	}
	return warnings
}

func (s *Spec) slipIn(entry *Entry) error {
	isProgram := s.Command != nil
	switch {
	case isProgram && looksLikeAMisplacedKey(entry):
		return fmt.Errorf("%s is passed to the program as a parameter; "+
			"if it is meant for the sweep, move it above the first [table]", entry.Name)
	case isProgram && (strings.HasSuffix(entry.Name, ".values") || strings.HasSuffix(entry.Name, ".value")):
		return fmt.Errorf("%s is passed to the program under that dotted name; "+
			"a parameter's values follow its name directly, as in lr = [0.1, 0.01]", entry.Name)
	case entry.Range == nil:
		return nil
	case spansDecadesEvenly(entry.Range):
		return fmt.Errorf("the range of %s spans decades, but its points are spaced evenly; "+
			"log = true would spread them over all", entry.Name)
	case isProgram && looksLikeACount(entry.Range):
		return fmt.Errorf("%s gets fractions; add int = true if it counts something", entry.Name)
	}
	return nil
}

func looksLikeAMisplacedKey(entry *Entry) bool {
	isProgramKey := entry.Name == "args" || entry.Name == "outputs" || entry.Name == "capture"
	return isProgramKey || slices.Contains(oftenMisplaced, entry.Name)
}

func spansDecadesEvenly(r *space.Range) bool {
	return r.Scale == space.Linear && r.Step == 0 && r.Min > 0 && r.Min < 1 && r.Max >= 1000*r.Min
}

func looksLikeACount(r *space.Range) bool {
	continuous := !r.Whole && r.Step == 0 && r.Count == 0
	return continuous && r.Min >= 2 && isWhole(r.Min) && isWhole(r.Max)
}
