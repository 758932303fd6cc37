package sweepfile

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

const (
	maxMetrics = 3
	maxLimits  = 8
)

// parseObjectives reads metric, goal, at and require.
func parseObjectives(root *table) objective.List {
	metrics := parseMetrics(root)
	goals := parseGoals(root, len(metrics))
	atBest := root.word("at", "final", "best") == "best"
	var list objective.List
	for i, metric := range metrics {
		o, err := objective.New(metric, goals[i])
		root.fail("metric", err)
		o.AtBest = atBest
		list = append(list, o)
	}
	list = append(list, parseLimits(root, list)...)
	for _, key := range []string{"prune", "confirm"} {
		if root.has(key) && root.values[key] != false {
			root.fail(key, list.CheckSingle(key))
		}
	}
	return list
}

// parseMetrics returns at least one name. That of the default metric is "".
func parseMetrics(root *table) []string {
	root.notEmpty("metric")
	var metrics []string
	for _, text := range root.texts("metric") {
		metrics = append(metrics, strings.TrimSpace(text))
	}
	switch {
	case len(metrics) == 0:
		return []string{""}
	case len(metrics) > maxMetrics:
		root.failf("metric", "metric lists more than the limit of %d; put the others under require", maxMetrics)
	case len(metrics) > 1 && slices.Contains(metrics, ""):
		root.failf("metric", "each of several metrics needs a name")
	case len(lists.Distinct(metrics)) < len(metrics):
		root.failf("metric", "metric lists a name twice")
	}
	return metrics
}

// parseGoals returns a goal for each metric, which is "" if the file leaves it to the name.
func parseGoals(root *table, metrics int) []objective.Goal {
	goals := make([]objective.Goal, metrics)
	if !root.has("goal") {
		return goals
	}
	given := root.list("goal")
	if len(given) != metrics {
		root.failf("goal", "there must be one goal for each metric, not %s for %s",
			words.Count(len(given), "goal"), words.Count(metrics, "metric"))
		return goals
	}
	choices := []param.Choice{{Name: string(objective.Minimize)}, {Name: string(objective.Maximize)}}
	def := param.Def{Name: "goal", Default: "", Choices: choices}
	for i, value := range given {
		parsed, err := def.Parse(value)
		root.fail("goal", err)
		word, _ := parsed.(string)
		goals[i] = objective.Goal(word)
	}
	return goals
}

func parseLimits(root *table, optimized objective.List) objective.List {
	var limits objective.List
	for _, text := range root.texts("require") {
		o, err := objective.ParseLimit(text)
		if err != nil {
			root.fail("require", err)
			return nil
		}
		// A limit on a metric that is optimized judges the very score that is shown.
		if i := slices.Index(optimized.Metrics(), o.Metric); i >= 0 {
			o.Goal = optimized[i].Goal
			o.AtBest = optimized[i].AtBest
		}
		limits = append(limits, o)
	}
	if len(limits) > maxLimits {
		root.failf("require", "require lists more than the limit of %d", maxLimits)
	}
	return limits
}
