package answer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/param"
)

// TellApart names each of some runs by its number, and by what it has that differs among them.
func TellApart(runs []*database.Run) []string {
	settings := make([]param.Values, len(runs))
	for i, run := range runs {
		settings[i] = param.Values{"task": run.Problem.Task, "data": run.Problem.Data, "seed": float64(run.Seed)}
		maps.Copy(settings[i], run.Config)
	}
	differing := differingNames(settings)
	names := make([]string, len(runs))
	for i, run := range runs {
		names[i] = strings.TrimSuffix(fmt.Sprintf("run %d: %s", run.ID, pairs(settings[i], differing)), ": ")
	}
	return names
}

// differingNames returns the names that have several values. The optimizer, which says most, comes first.
func differingNames(settings []param.Values) []string {
	seen := param.Values{}
	differs := map[string]bool{}
	for _, values := range settings {
		for name, value := range values {
			if seen[name] != nil && seen[name] != value {
				differs[name] = true
			}
			seen[name] = value
		}
	}
	if !differs["optimizer"] {
		return slices.Sorted(maps.Keys(differs))
	}
	delete(differs, "optimizer")
	return append([]string{"optimizer"}, slices.Sorted(maps.Keys(differs))...)
}
