package optim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sweep/sweep/param"
)

// checkRule returns a copy of an outside rule whose defaults are spelled as param.Def.Parse spells values.
func checkRule(rule Rule, others []Rule) (Rule, error) {
	switch {
	case rule.Name == "":
		return Rule{}, errors.New("a rule needs a name")
	case !isLowerCaseWord(rule.Name):
		return Rule{}, fmt.Errorf("the name of rule %q must be one word in lower case", rule.Name)
	case slices.ContainsFunc(others, func(other Rule) bool { return other.Name == rule.Name }):
		return Rule{}, fmt.Errorf("there is already a rule named %s", rule.Name)
	case rule.Build == nil:
		return Rule{}, fmt.Errorf("rule %s has no Build function", rule.Name)
	}
	defs, err := checkDefs(rule.Params, param.Flatten(declarations(nil)))
	if err == nil {
		err = checkCommonParams(defs)
	}
	if err != nil {
		return Rule{}, fmt.Errorf("rule %s: %w", rule.Name, err)
	}
	rule.Params = defs
	return rule, nil
}

// isLowerCaseWord reports whether a user can choose the name: what they type is trimmed and put in lower case.
func isLowerCaseWord(name string) bool {
	return name != "" && name == strings.ToLower(name) && !strings.ContainsFunc(name, unicode.IsSpace)
}

// checkDefs returns checked copies of defs. None may share a name with another that can apply at the same time.
func checkDefs(defs, taken []param.Def) ([]param.Def, error) {
	var checked []param.Def
	for _, def := range defs {
		def, err := checkDef(def, slices.Concat(taken, param.Flatten(checked)))
		if err != nil {
			return nil, err
		}
		checked = append(checked, def)
	}
	return checked, nil
}

func checkDef(def param.Def, taken []param.Def) (param.Def, error) {
	_, isBool := def.Default.(bool)
	switch {
	case def.Name == "":
		return def, errors.New("a parameter needs a name")
	case declares(taken, def.Name):
		return def, fmt.Errorf("there is already a parameter named %s", def.Name)
	case def.Default == nil:
		return def, fmt.Errorf("parameter %s needs a default", def.Name)
	case !isBool && def.Numbers == (param.Interval{}) && len(def.Choices) == 0:
		return def, fmt.Errorf("parameter %s has no valid values; set its Numbers or Choices", def.Name)
	}
	choices, err := checkChoices(def, append(slices.Clip(taken), def))
	if err != nil {
		return def, err
	}
	def.Choices = choices
	def.Default, err = def.Parse(def.Default)
	if err != nil {
		return def, fmt.Errorf("bad default: %w", err)
	}
	return def, nil
}

func checkChoices(def param.Def, taken []param.Def) ([]param.Choice, error) {
	var checked []param.Choice
	for i, choice := range def.Choices {
		if !isLowerCaseWord(choice.Name) {
			return nil, fmt.Errorf("choice %q of %s must be one word in lower case", choice.Name, def.Name)
		}
		if slices.Index(def.Words(), choice.Name) != i {
			return nil, fmt.Errorf("%s has the choice %s twice", def.Name, choice.Name)
		}
		defs, err := checkDefs(choice.Params, taken)
		if err != nil {
			return nil, err
		}
		choice.Params = defs
		checked = append(checked, choice)
	}
	return checked, nil
}

// checkCommonParams makes sure that lr and weight_decay, where a rule declares them, always hold a number.
func checkCommonParams(defs []param.Def) error {
	for _, def := range param.Flatten(defs) {
		isCommon := def.Name == "lr" || def.Name == "weight_decay"
		alwaysNumber := isNumeric(def) && declares(defs, def.Name)
		if isCommon && !alwaysNumber {
			return fmt.Errorf("%s must be a number, and not depend on a choice", def.Name)
		}
	}
	return nil
}

func isNumeric(def param.Def) bool {
	_, hasNumber := def.Default.(float64)
	return hasNumber && len(def.Choices) == 0
}
