package web

import (
	"slices"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/param"
)

// withoutCopies leaves out loss and val_loss where they only repeat a program's own name, such as train/loss, unless
// they rank. Each run gives a value for each of its metrics, which is equal in copies.
func withoutCopies(metrics, ranking []string, runs []param.Values) []string {
	return slices.DeleteFunc(metrics, func(metric string) bool {
		isOwn := func(run param.Values) bool { return run[metric] != nil && !isCopy(metric, run) }
		return !slices.Contains(ranking, metric) && !slices.ContainsFunc(runs, isOwn)
	})
}

func isCopy(metric string, run param.Values) bool {
	if metric != "loss" && metric != "val_loss" { // spares parsing every name for every metric
		return false
	}
	for name, value := range run {
		if value == run[metric] && objective.Alias(name) == metric {
			return true
		}
	}
	return false
}
