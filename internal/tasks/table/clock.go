package table

import (
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// minuteMarks stand between the hours and the minutes.
var minuteMarks = []string{":", ".", "h", " h ", "시 "}

var halfOfDay = words.Pattern(`^ ?([ap])\.? ?m\b\.?`)

// cutClock reads the time of day with which a text starts, and passes over its zone's offset.
// It returns the seconds since midnight, and the text after it.
func cutClock(text string) (seconds float64, rest string) {
	hours, rest := cutNumber(text)
	minutes := 0
	for _, mark := range minuteMarks {
		if after, found := strings.CutPrefix(rest, mark); found && startsWithDigit(after) {
			minutes, rest = cutNumber(after)
			seconds, rest = cutSeconds(rest, mark)
			break
		}
	}
	if strings.Contains(rest, "m") { // most clocks so need no pattern
		hours, rest = cutHalfOfDay(hours, rest)
	}
	return float64(3600*hours+60*minutes) + seconds, skipOffset(rest)
}

func cutSeconds(text, mark string) (seconds float64, rest string) {
	after, found := strings.CutPrefix(text, mark)
	if !found || !startsWithDigit(after) {
		return 0, text
	}
	whole, rest := cutNumber(after)
	seconds = float64(whole)
	if len(rest) < 2 || !strings.ContainsAny(rest[:1], ".,") || !isDigit(rest[1]) {
		return seconds, rest
	}
	rest = rest[1:]
	for place := 0.1; startsWithDigit(rest); place /= 10 {
		seconds += float64(place * float64(rest[0]-'0'))
		rest = rest[1:]
	}
	return seconds, rest
}

// cutHalfOfDay applies the AM or PM with which a text may start.
func cutHalfOfDay(hours int, text string) (hoursOfDay int, rest string) {
	match := halfOfDay().FindStringSubmatch(text)
	if match == nil {
		return hours, text
	}
	return hours%12 + 12*oneIf(match[1] == "p"), text[len(match[0]):]
}

// skipOffset passes over a start such as " +01:00", " gmt-5" or "z".
func skipOffset(text string) string {
	rest := strings.TrimPrefix(text, " ")
	for _, zone := range []string{"z", "utc", "gmt"} {
		rest = strings.TrimPrefix(rest, zone)
	}
	switch {
	case rest == "":
		return ""
	case rest[0] == '+' || rest[0] == '-':
		return strings.TrimLeft(rest[1:], "0123456789:")
	}
	return text
}

func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

// cutNumber reads the digits with which a text starts.
func cutNumber(text string) (number int, rest string) {
	for startsWithDigit(text) {
		number = 10*number + int(text[0]-'0')
		text = text[1:]
	}
	return number, text
}
