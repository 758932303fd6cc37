package printed

import (
	"cmp"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// An identity is what follows from a curve's name.
type identity struct {
	name    string
	heldOut bool
	// goal is the one that the name implies, or else the one that the sweep has for it, if any.
	goal objective.Goal
	// trains is set if a new value shows that training has gone on.
	trains bool
	// measure is as in a word. ordinal numbers the curves of measures, from 1.
	measure bool
	ordinal int
}

func (r *Reader) identify(w *word) identity {
	id := identity{
		name:    r.spell(w.text),
		heldOut: objective.HeldOut(w.split),
		measure: w.measure || r.options.Pattern != nil,
		goal:    cmp.Or(objective.GoalOf(w.text), r.options.Goals[r.metricFor(w.text)]),
		trains:  showsTraining(w),
	}
	if id.measure {
		r.measures++
		id.ordinal = r.measures
	}
	return id
}

// metricFor returns the sweep's metric that a name would fit, or "".
func (r *Reader) metricFor(name string) string {
	for _, metric := range r.options.Metrics() {
		if metric != "" && objective.Choose(metric, []string{name}).Name != "" {
			return metric
		}
	}
	return ""
}

// spell lets "Loss" be loss.
func (r *Reader) spell(name string) string {
	for _, known := range append(r.options.Metrics(), "loss", "val_loss") {
		if strings.EqualFold(name, known) {
			return known
		}
	}
	return strings.ToValidUTF8(name, "?")
}
