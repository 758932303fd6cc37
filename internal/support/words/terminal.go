package words

import (
	"strconv"
	"strings"
	"unicode"
)

// Line spells out the characters that a terminal would obey and not show.
func Line(text string) string { return escape(text, "") }

// Lines is Line, but keeps line breaks and tabs.
func Lines(text string) string { return escape(text, "\n\t") }

func escape(text, keep string) string {
	needsEscape := func(r rune) bool { return isControl(r) && !strings.ContainsRune(keep, r) }
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isControl reports whether r is a control character, or changes the direction of the text around it.
func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.Is(unicode.Bidi_Control, r)
}

// Styles matches the escape sequences with which programs colour and redraw their output.
var Styles = Pattern(`\x1b\[[0-9;?]*[A-Za-z]`)

// Screen makes a program's output safe to show. Of a line that was redrawn it keeps the last state.
func Screen(output string) string {
	const moveBack = "\r\b"
	lines := strings.Split(Styles().ReplaceAllString(output, ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, moveBack)
		lines[i] = line[strings.LastIndexAny(line, moveBack)+1:]
	}
	return Lines(strings.Join(lines, "\n"))
}
