package printed

import (
	"cmp"
	"strings"
)

// scanPattern adds what the user's pattern matches. A group's name is its metric's, a group without one is the
// sweep's metric, and the groups `name` and `value` make one pair.
func (s *scanner) scanPattern(text string, options Options) {
	pattern := options.Pattern
	nameGroup := pattern.SubexpIndex("name")
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		for group, name := range pattern.SubexpNames() {
			if group == 0 || group == nameGroup {
				continue
			}
			if name == "value" && nameGroup > 0 {
				name = match[nameGroup]
			} else if name == "" || name == "value" {
				name = cmp.Or(options.Metric, "val_loss")
			}
			value, given, found := matchedValue(strings.TrimSpace(match[group]), s.vocabulary.lookUp(name))
			switch {
			case !found:
			case strings.EqualFold(name, "epoch"):
				s.line.epoch.keep(value)
			case strings.EqualFold(name, "step"):
				s.line.step.keep(value)
			case name != "":
				s.line.pairs = append(s.line.pairs, pair{name: name, value: value, figure: figure{unit: given}})
			}
		}
	}
}

// matchedValue reads a group's number, and its unit if the group has that too.
func matchedValue(text string, name *word) (value float64, given unit, found bool) {
	if read, found := amountAt(text, name); found {
		value, given = read.asNamed(name)
		return value, given, true
	}
	value, length := decimalCommaAt(text)
	if length == 0 {
		value, length = numberAt(text)
	}
	return value, unit{}, length > 0
}
