package optuna

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/space"
)

// A distribution is what a trial drew one parameter from.
type distribution struct {
	Name       string
	Attributes struct {
		Low, High, Step, Q float64
		Log                bool
		Choices            []json.RawMessage
	}
}

// pointDigits is what a sweep file's points are rounded to. Optuna leaves 0.1 + 2 * 0.1 at 0.30000000000000004.
const pointDigits = 12

func (d *distribution) isCategorical() bool { return d.Name == "CategoricalDistribution" }

// value reads a parameter as it is stored, which for a choice is its index.
func (d *distribution) value(stored float64) (any, error) {
	switch {
	case !scalar.Finite(stored):
		return nil, errors.New("is no finite number")
	case d.isCategorical() && (stored < 0 || stored >= float64(len(d.Attributes.Choices))):
		return nil, errors.New("is none of its choices")
	case d.isCategorical():
		return choiceValue(d.Attributes.Choices[int(stored)]), nil
	case d.numbers().Step != 0 && !d.numbers().Whole:
		return scalar.Round(stored, pointDigits), nil
	}
	return stored, nil
}

// choiceValue spells as text what a parameter cannot be, such as Python's None.
func choiceValue(choice json.RawMessage) any {
	var value any
	_ = json.Unmarshal(choice, &value) // it was read as JSON before
	switch value.(type) {
	case nil:
		return "None"
	case float64:
		return scalar.FromLiteral(string(choice))
	case string, bool:
		return value
	}
	return string(choice)
}

// numbers also knows the names of Optuna 2, which a study may still use.
func (d *distribution) numbers() space.Range {
	r := space.Range{
		Min: d.Attributes.Low, Max: d.Attributes.High,
		Step: max(d.Attributes.Step, d.Attributes.Q), Whole: strings.HasPrefix(d.Name, "Int"),
	}
	if d.Attributes.Log || strings.Contains(d.Name, "Log") {
		r.Scale = space.Log
	}
	if r.Whole && r.Step == 1 {
		r.Step = 0
	}
	return r
}

func (d *distribution) axis(name string) space.Axis {
	var values []any
	for _, choice := range d.Attributes.Choices {
		values = append(values, choiceValue(choice))
	}
	switch {
	case d.isCategorical():
		return space.List(name, lists.Distinct(values)...)
	case d.Attributes.Low == d.Attributes.High:
		return space.List(name, d.Attributes.Low)
	}
	return space.Between(name, d.numbers())
}

// parameters holds each parameter's latest distribution.
type parameters struct {
	names  []string
	latest map[string]*distribution
	parsed map[string]*distribution // by their JSON, which most trials share
}

func (s *parameters) add(name, text string) (*distribution, error) {
	if s.latest == nil {
		s.latest = map[string]*distribution{}
		s.parsed = map[string]*distribution{}
	}
	d := s.parsed[text]
	if d == nil {
		d = &distribution{}
		if err := json.Unmarshal(scalar.QuoteNonFinite(text), d); err != nil {
			return nil, fmt.Errorf("has an unreadable distribution: %w", err)
		}
		s.parsed[text] = d
	}
	if s.latest[name] == nil {
		s.names = append(s.names, name)
	}
	s.latest[name] = d
	return d, nil
}

// furtherTrials is what SweepFile adds to those that the study has.
const furtherTrials = 20

// SweepFile returns a sweep file that continues the study, once it has the right command.
func (s *Study) SweepFile(name string) string {
	var metrics, goals []string
	for _, o := range s.Objectives {
		metrics = append(metrics, scalar.Literal(o.Metric))
		goals = append(goals, scalar.Literal(string(o.Goal)))
	}
	lines := []string{
		"name = " + scalar.Literal(name),
		`command = ["python", "train.py"]  # Optuna does not record this: name the program that runs one trial`,
		`method = "bayes"`,
		fmt.Sprintf("trials = %d  # the imported ones count", len(s.trials)-s.Unended()+furtherTrials),
		"metric = " + oneOrList(metrics),
		"goal = " + oneOrList(goals),
		"",
		"[params]",
	}
	for _, param := range s.params.names {
		line := sweepfile.KeyText(param) + " = " + sweepfile.AxisText(s.params.latest[param].axis(param))
		lacksIt := func(t *trial) bool { return t.outcome == record.Finished && t.params[param] == nil }
		if slices.ContainsFunc(s.trials, lacksIt) {
			line += "  # only some trials have it; the others count once it stands in a [when] table"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func oneOrList(literals []string) string {
	if len(literals) == 1 {
		return literals[0]
	}
	return "[" + strings.Join(literals, ", ") + "]"
}
