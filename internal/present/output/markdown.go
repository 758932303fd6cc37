package output

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// alwaysMarkup holds the characters that may start or end emphasis, code, a link, a tag, an entity, a formula,
// a mail address, a cell or a heading.
const alwaysMarkup = "\\|<[*`&~^$@#"

// Markdown escapes one line of text, for a cell or a heading, so that it is shown as it is.
// It leaves alone what cannot be markup, such as the underscore of val_loss, since people read the source too.
func Markdown(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	for i := range len(text) {
		if isMarkup(text[:i], text[i], text[i+1:]) {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

// isMarkup reports whether a character has a meaning between the given texts.
func isMarkup(before string, char byte, after string) bool {
	switch char {
	case '_': // emphasis, except inside a word
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !isAlphanumeric(previous) || !isAlphanumeric(next)
	case ':': // a link such as http://host, or an emoji such as :smile:
		next, _ := utf8.DecodeRuneInString(after)
		return next == '/' || unicode.IsLetter(next)
	case '.': // a link such as www.host
		return strings.HasSuffix(before, "www")
	default:
		return strings.IndexByte(alwaysMarkup, char) >= 0
	}
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}
