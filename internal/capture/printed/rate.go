package printed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/words"
)

// This file reads speeds. tqdm and its like print "2.5it/s" for a fast loop, and "2.5s/it" for a slow one.

// workItems are what a program gets through, so that faster is better. That does not hold for errors/s.
var workItems = strings.Fields("it iter iteration step update batch batche epoch sample example item seq " +
	"img image frame tok token word")

// itemOf returns one name for all the workItems, and any other word as it is.
func itemOf(word string) string {
	if slices.Contains(workItems, strings.TrimSuffix(strings.ToLower(word), "s")) {
		return objective.WorkItem
	}
	return strings.TrimSuffix(word, "s")
}

func rateOf(item string) unit {
	return unit{name: item + "/s", dimension: rate, factor: 1, item: item}
}

// per turns a unit of time into that of the time for one item.
func (u unit) per(item string) unit {
	u.name += "/" + item
	u.item = item
	return u
}

// cutDivisor returns the word behind the slash that a text starts with, or "", and the text after that.
func cutDivisor(text string) (divisor, rest string) {
	after, found := strings.CutPrefix(text, "/")
	if !found {
		after, found = strings.CutPrefix(text, " / ")
	}
	if !found {
		return "", text
	}
	divisor = wordAt(after)
	return divisor, after[len(divisor):]
}

// rateBehind reads what follows the number in "2.5it/s", "1.2k tokens/s" or "1.2kit/s".
func rateBehind(value float64, text string) (amount, bool) {
	text, spaced := strings.CutPrefix(text, " ")
	if first := text[:min(len(text), 1)]; units[first].dimension == multiple {
		rest, apart := strings.CutPrefix(text[1:], " ")
		if apart || itemOf(wordAt(rest)) == objective.WorkItem {
			value = units[first].in(ones, value)
			text = rest
			spaced = apart
		}
	}
	item := wordAt(text)
	divisor, rest := cutDivisor(text[len(item):])
	if item == "" || item == "B" || units[item].dimension != plainNumber || units[divisor] != units["s"] {
		return amount{}, false
	}
	return amount{value: value, unit: rateOf(itemOf(item)), rest: rest}, !spaced || !namesNextValue(rest)
}

// inverted turns a rate into the time for one item, and that into a rate.
func (a amount) inverted() amount {
	if a.unit.dimension == rate {
		return amount{value: 1 / a.value, unit: units["s"].per(a.unit.item), rest: a.rest}
	}
	return amount{value: 1 / a.unit.in(units["s"], a.value), unit: rateOf(a.unit.item), rest: a.rest}
}

// orient gives a speed the form in which the curve's goal means faster, or else the form that the curve began in.
func (c *curve) orient(r *report) {
	if r.unit.item == "" {
		return
	}
	wanted := r.unit.dimension
	switch {
	case c.goal == objective.Maximize && r.unit.item == objective.WorkItem:
		wanted = rate
	case c.goal == objective.Minimize && r.unit.item == objective.WorkItem:
		wanted = duration
	case c.unit.item == r.unit.item:
		wanted = c.unit.dimension
	}
	if wanted != r.unit.dimension {
		turned := amount{value: r.value, unit: r.unit}.inverted()
		r.value = turned.value
		r.unit = turned.unit
	}
}

var barSpeed = words.Pattern(`(\[[\d:<?]+, +)([\d.]+)(?:s/([A-Za-z]+)|([A-Za-z]+)/s)`)

// withSpeedInverted returns a tqdm bar as it would read with its speed in the other form.
func withSpeedInverted(bar string) string {
	match := barSpeed().FindStringSubmatch(bar)
	if match == nil {
		return bar
	}
	speed, _ := numberAt(match[2])
	if speed == 0 {
		return bar
	}
	form := match[3] + "/s"
	if match[3] == "" {
		form = "s/" + match[4]
	}
	return strings.Replace(bar, match[0], match[1]+strconv.FormatFloat(1/speed, 'f', -1, 64)+form, 1)
}
