package printed

import (
	"cmp"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// This file reads the result of a program that prints only a number.

// A loneNumber is the last number that stood alone on a line.
type loneNumber struct {
	value       float64
	line, doubt string
}

func (r *Reader) noteLoneNumber(text string) {
	text = strings.TrimPrefix(text, "[1] ") // from R
	value, length := wrappedNumberAt(text)
	if length == 0 || strings.Trim(text[length:], "%)]") != "" {
		return
	}
	if r.lone.line != "" && !sameFigure(value, r.lone.value) {
		r.lone.doubt = rivalry("several numbers are printed without a name", r.lone.line, text)
	}
	r.lone.value = value
	r.lone.line = text
}

// addLoneNumber takes a number without a name for the metric, if the program printed nothing else that could be it.
func (r *Reader) addLoneNumber() {
	var names []string
	for _, c := range r.curves {
		names = append(names, c.name)
	}
	choice := objective.Choose(r.options.Metric, names)
	if r.lone.line == "" || choice.Name != "" || len(choice.Candidates) > 0 {
		return
	}
	if c := r.curve(cmp.Or(r.options.Metric, objective.Unnamed)); c != nil {
		c.emit(1, r.lone.value, r.lone.line)
		c.setDoubt(r.lone.doubt)
	}
}
