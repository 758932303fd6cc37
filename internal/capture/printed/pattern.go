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
			value, length := matchedNumber(strings.TrimSpace(match[group]))
			if group == 0 || group == nameGroup || length == 0 {
				continue
			}
			if name == "value" && nameGroup > 0 {
				name = match[nameGroup]
			} else if name == "" || name == "value" {
				name = cmp.Or(options.Metric, "val_loss")
			}
			switch {
			case strings.EqualFold(name, "epoch"):
				s.line.epoch.keep(value)
			case strings.EqualFold(name, "step"):
				s.line.step.keep(value)
			case name != "":
				s.line.pairs = append(s.line.pairs, pair{name: name, value: value})
			}
		}
	}
}

func matchedNumber(text string) (value float64, length int) {
	value, length = decimalCommaAt(text)
	if length > 0 {
		return value, length
	}
	return numberAt(text)
}
