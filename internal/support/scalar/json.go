package scalar

import (
	"strconv"
	"strings"
)

// QuoteNonFinite makes valid JSON of a text that has NaN or Infinity in the place of a number,
// as Python writes it.
func QuoteNonFinite(text string) []byte {
	valid := make([]byte, 0, len(text))
	inString := false
	for len(text) > 0 {
		length := 1
		if inString && text[0] == '\\' {
			length = min(2, len(text))
		} else if text[0] == '"' {
			inString = !inString
		} else if word := nonFinitePrefix(text); word != "" && !inString {
			valid = strconv.AppendQuote(valid, word)
			text = text[len(word):]
			continue
		}
		valid = append(valid, text[:length]...)
		text = text[length:]
	}
	return valid
}

func nonFinitePrefix(text string) string {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(text, word) {
			return word
		}
	}
	return ""
}
