package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/space"
)

// settings are all the keys of a sweep file but the parameters, whose order counts.
type settings struct {
	Name       string         `toml:"name"`
	Tasks      []string       `toml:"task,omitempty"`
	Seeds      []int64        `toml:"seeds,omitempty"`
	Method     string         `toml:"method,omitempty"`
	Trials     int            `toml:"trials,omitempty"`
	SearchSeed int64          `toml:"search_seed,omitempty"`
	Metric     any            `toml:"metric,omitempty"`
	Goal       any            `toml:"goal,omitempty"`
	At         string         `toml:"at,omitempty"`
	Require    []string       `toml:"require,omitempty"`
	Confirm    any            `toml:"confirm,omitempty"`
	Data       map[string]any `toml:"data,omitempty"`
	Prune      any            `toml:"prune,omitempty"`
	Budget     map[string]any `toml:"budget,omitempty"`
}

type pruneTable struct {
	First int `toml:"first,omitempty"`
	Eta   int `toml:"eta,omitempty"`
}

// text writes the spec as a sweep file.
func (s *Spec) text(defaultName string) (string, error) {
	if s.Metric != "" && len(s.Metrics) > 0 || s.Goal != "" && len(s.Goals) > 0 {
		return "", errors.New("set Metric and Goal, or else Metrics and Goals")
	}
	if s.AutoPrune && s.Prune != nil {
		return "", errors.New("a spec takes AutoPrune or Prune, not both")
	}
	head, err := toml.Marshal(settings{
		Name: cmp.Or(s.Name, defaultName), Tasks: s.Tasks, Seeds: s.Seeds,
		Method: s.Method, Trials: s.Trials, SearchSeed: s.SearchSeed,
		Metric: oneOrSeveral(s.Metric, s.Metrics), Goal: oneOrSeveral(s.Goal, s.Goals),
		At: s.At, Require: s.Require, Confirm: s.confirmValue(),
		Data: s.Data, Prune: s.pruneValue(), Budget: s.Budget.table(),
	})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.Write(head)
	if err := writeParams(&text, "[params]", s.Params); err != nil {
		return "", err
	}
	for _, when := range s.When {
		heading := "when." + sweepfile.KeyText(when.Name) + "." + sweepfile.KeyText(scalar.Text(when.Value))
		if err := writeParams(&text, "["+heading+"]", when.Params); err != nil {
			return "", err
		}
	}
	for _, config := range s.Configs {
		var axes []space.Axis
		for _, name := range config.Names() {
			axes = append(axes, space.List(name, config[name]))
		}
		if err := writeParams(&text, "[[configs]]", axes); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// pruneValue is nil if the key is left out.
func (s *Spec) pruneValue() any {
	switch {
	case s.Prune != nil:
		return (*pruneTable)(s.Prune)
	case s.AutoPrune:
		return true
	}
	return nil
}

func (b Budget) table() map[string]any {
	table := map[string]any{}
	if b.Steps != 0 {
		table["steps"] = b.Steps
	}
	if b.Time != 0 {
		table["time"] = b.Time.String()
	}
	return table
}

// confirmValue is nil if the key is left out.
func (s *Spec) confirmValue() any {
	switch {
	case s.ConfirmRuns != 0:
		return s.ConfirmRuns
	case s.Confirm:
		return true
	}
	return nil
}

func writeParams(text *strings.Builder, heading string, axes []space.Axis) error {
	fmt.Fprintf(text, "\n%s\n", heading)
	for i, axis := range axes {
		if slices.ContainsFunc(axes[:i], func(other space.Axis) bool { return other.Name == axis.Name }) {
			return fmt.Errorf("the parameter %s is given twice", axis.Name)
		}
		if axis.Range != nil && len(axis.Values) > 0 {
			return fmt.Errorf("the parameter %s has both values and a range", axis.Name)
		}
		for _, value := range axis.Values {
			if !scalar.IsValid(value) {
				return fmt.Errorf("the parameter %s holds %v, which is no finite number, string or bool",
					axis.Name, value)
			}
		}
		fmt.Fprintf(text, "%s = %s\n", sweepfile.KeyText(axis.Name), sweepfile.AxisText(axis))
	}
	return nil
}
