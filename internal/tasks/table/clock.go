package table

import "strings"

// minuteMarks stand between the hours and the minutes.
var minuteMarks = []string{":", ".", "-", "h", " h ", "시 "}

// These name the halves of the day, behind the clock or ahead of it.
var (
	morningWords   = []string{"am", "a.m.", "a. m.", "上午", "午前", "오전"}
	afternoonWords = []string{"pm", "p.m.", "p. m.", "下午", "午後", "오후"}
)

// cutClock reads the time of day with which a text starts, and passes over its zone's offset.
// It returns the seconds since midnight, and the text after it.
func cutClock(before, text string) (seconds float64, rest string) {
	hours, rest := cutNumber(text)
	minutes := 0
	switch len(text) - len(rest) {
	case len("143000"):
		return float64(3600*(hours/10000) + 60*(hours/100%100) + hours%100), rest
	case len("1430"):
		return float64(3600*(hours/100) + 60*(hours%100)), rest
	}
	for _, mark := range minuteMarks {
		if after, found := strings.CutPrefix(rest, mark); found && startsWithDigit(after) {
			minutes, rest = cutNumber(after)
			seconds, rest = cutSeconds(rest, mark)
			break
		}
	}
	hours, rest = applyHalfOfDay(hours, before, rest)
	return float64(3600*hours+60*minutes) + seconds, skipOffset(rest)
}

func cutSeconds(text, mark string) (seconds float64, rest string) {
	after, found := strings.CutPrefix(text, mark)
	if !found || !startsWithDigit(after) {
		return 0, text
	}
	whole, rest := cutNumber(after)
	seconds = float64(whole)
	if len(rest) < 2 || !strings.ContainsAny(rest[:1], ".,:") || !isDigit(rest[1]) {
		return seconds, rest
	}
	rest = rest[1:]
	for place := 0.1; startsWithDigit(rest); place /= 10 {
		seconds += float64(place * float64(rest[0]-'0'))
		rest = rest[1:]
	}
	return seconds, rest
}

// applyHalfOfDay returns the hours since midnight, and the text after the clock without its AM or PM.
func applyHalfOfDay(hours int, before, after string) (int, string) {
	before = strings.TrimSuffix(before, " ")
	for half, names := range [][]string{morningWords, afternoonWords} {
		for _, name := range names {
			rest, follows := strings.CutPrefix(strings.TrimPrefix(after, " "), name)
			if follows && (rest == "" || !isASCIILetter(rest[0])) {
				return hours%12 + 12*half, rest
			}
			if strings.HasSuffix(before, name) {
				return hours%12 + 12*half, after
			}
		}
	}
	return hours, after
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
