package printed

import (
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// An identity is what follows from a curve's name.
type identity struct {
	name    string
	heldOut bool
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
		trains:  showsTraining(w),
	}
	if id.measure {
		r.measures++
		id.ordinal = r.measures
	}
	return id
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
