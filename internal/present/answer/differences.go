package answer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// Differing returns the names in which some configs differ, the optimizer and the rate first. To lack a parameter is
// a difference too.
func Differing(configs []param.Values) []string {
	names := slices.DeleteFunc(namesIn(configs), func(name string) bool {
		return !slices.ContainsFunc(configs, func(c param.Values) bool { return c[name] != configs[0][name] })
	})
	return lists.LeadingFirst([]string{"optimizer", "lr"}, names)
}

// Tuned is Differing, with the optimizer and the rate in any case, and without what only follows from the optimizer.
func Tuned(configs []param.Values) []string {
	names := namesIn(configs)
	if !slices.Contains(names, "optimizer") {
		return Differing(configs)
	}
	isAbsent := func(name string) bool { return !slices.Contains(names, name) }
	return withLeading(slices.DeleteFunc([]string{"optimizer", "lr"}, isAbsent), varyingIn(configs))
}

// NameByDifferences names each run by its number, and by all that it has which not all the runs share.
func NameByDifferences(runs []*database.Run) []string {
	settings := make([]param.Values, len(runs))
	for i, run := range runs {
		settings[i] = param.Values{"task": run.Problem.Task, "seed": float64(run.Seed)}
		if run.Problem.Data != "" {
			settings[i]["data"] = run.Problem.Data
		}
		maps.Copy(settings[i], param.FromJSON(run.Text("params")))
	}
	pairs := make([][]string, len(runs))
	for _, name := range Differing(settings) {
		write := shortestApart(settings, name)
		for i, values := range settings {
			if values[name] != nil {
				pairs[i] = append(pairs[i], name+"="+write(values[name]))
			}
		}
	}
	names := make([]string, len(runs))
	for i, run := range runs {
		names[i] = strings.TrimSuffix(fmt.Sprintf("run %d: %s", run.ID, strings.Join(pairs[i], " ")), ": ")
	}
	return names
}

// shortestApart returns Short, unless that would make two values of a parameter look the same.
func shortestApart(configs []param.Values, name string) func(any) string {
	byText := map[string]any{}
	for _, config := range configs {
		value := config[name]
		if value == nil {
			continue
		}
		if other, seen := byText[Short(value)]; seen && other != value {
			return scalar.Text
		}
		byText[Short(value)] = value
	}
	return Short
}
