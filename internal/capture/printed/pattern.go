package printed

import (
	"cmp"
	"strings"
)

// scanPattern adds what the user's pattern matches. A group's name is its metric's, a group without one is the
// sweep's metric, and the groups `name` and `value` make one pair.
func (s *scanner) scanPattern(raw rawLine, options Options) {
	pattern := options.Pattern
	nameGroup := pattern.SubexpIndex("name")
	text := raw.text
	// A pattern that was written for it/s must not miss the bars that say s/it.
	if raw.bar != nil && !pattern.MatchString(text) {
		text = withSpeedInverted(text)
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for group, name := range pattern.SubexpNames() {
			if group == 0 || group == nameGroup {
				continue
			}
			if name == "value" && nameGroup > 0 {
				name, _ = groupOf(text, match, nameGroup)
			} else if name == "" || name == "value" {
				name = cmp.Or(options.Metric, "val_loss")
			}
			matched, onwards := groupOf(text, match, group)
			s.addMatched(name, strings.TrimSpace(matched), skipSpaces(onwards))
		}
	}
}

// groupOf returns what a group has matched, and the text from there to the end of the line.
func groupOf(text string, match []int, group int) (matched, onwards string) {
	start := match[2*group]
	if start < 0 {
		return "", ""
	}
	return text[start:match[2*group+1]], text[start:]
}

func (s *scanner) addMatched(name, matched, onwards string) {
	value, given, found := matchedValue(matched, onwards, s.vocabulary.lookUp(name))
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

// matchedValue reads a group's number, and its unit, whether that is in the group or behind it.
func matchedValue(matched, onwards string, name *word) (value float64, given unit, found bool) {
	read, found := termAt(onwards, name)
	goesBeyond := found && len(onwards)-len(read.rest) > len(matched)
	if next := byteAt(onwards, len(matched)); !goesBeyond || isDigit(next) || next == '.' {
		read, found = amountAt(matched, name)
	}
	if found {
		value, given = read.asNamed(name)
		return value, given, true
	}
	value, length := decimalCommaAt(matched)
	if length == 0 {
		value, length = numberAt(matched)
	}
	return value, unit{}, length > 0
}
