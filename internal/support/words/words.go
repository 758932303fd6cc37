// Package words helps to write messages: counts, lists, suggestions, and users' text made safe for a terminal.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"
)

// Number writes n with commas between thousands.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes "1 run" or "1,200 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins items with commas, and cuts a long list short.
func List(items []string) string {
	const most = 14
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most-2], ", "), len(items)-most+2)
	}
	return strings.Join(items, ", ")
}

// Unknown reports a name that is not among the valid ones, with the nearest of them.
func Unknown(kind, name string, valid []string) error {
	name = Shorten(name, 80)
	nearest, distance := "", min(max(2, len(name)/2)*2+1, 2*len(name))
	for _, candidate := range valid {
		a, b := strings.ToLower(name), strings.ToLower(candidate)
		d := smetrics.WagnerFischer(a, b, 2, 2, 2)
		switch {
		case a != "" && strings.HasPrefix(b, a), len(a) > 2 && len(b) > 2 && (strings.Contains(a, b) || strings.Contains(b, a)):
			d = min(d, 3, 2*len(a)-1)
		case b == initials(a):
			d = 1
		}
		if d < distance {
			nearest, distance = candidate, d
		}
	}
	switch {
	case nearest != "":
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	case len(valid) > 0:
		return fmt.Errorf("unknown %s %q; choose from %s", kind, name, List(valid))
	}
	return fmt.Errorf("unknown %s %q", kind, name)
}

// initials shortens learning_rate to lr.
func initials(name string) (short string) {
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' }) {
		short += word[:1]
	}
	return short
}

// Shorten cuts text to at most n characters.
func Shorten(text string, n int) string {
	if len(text) > n {
		if runes := []rune(text[:min(len(text), 4*n+4)]); len(runes) > n {
			return string(runes[:n-1]) + "…"
		}
	}
	return text
}

// Line spells out the characters that a terminal would obey and not show.
func Line(text string) string { return escape(text, "") }

// Lines is Line, but keeps line breaks and tabs.
func Lines(text string) string { return escape(text, "\n\t") }

func escape(text, keep string) string {
	hidden := func(r rune) bool {
		return (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)) && !strings.ContainsRune(keep, r)
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Shell quotes each word that a POSIX shell would not take as it is, and joins them.
func Shell(words ...string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_=./:,+@%", r)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Styles matches the escape sequences with which programs colour and redraw their output.
var Styles = Pattern(`\x1b\[[0-9;?]*[A-Za-z]`)

// Screen makes a program's output safe to show. Of a line that was redrawn it keeps the last state.
func Screen(output string) string {
	lines := strings.Split(Styles().ReplaceAllString(output, ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r\b")
		lines[i] = line[strings.LastIndexAny(line, "\r\b")+1:]
	}
	return Lines(strings.Join(lines, "\n"))
}
