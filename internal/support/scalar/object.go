package scalar

import (
	"iter"
	"strings"
)

// This file writes and reads flat JSON objects in one fixed spelling, so that equal values give equal text.
// Sweeps hold up to millions of them, and encoding/json takes ten times as long.

// AppendField adds a comma and one field of an object. A nil value is null.
func AppendField(fields []byte, name string, value any) []byte {
	fields = append(fields, ',')
	fields = appendQuoted(fields, name)
	fields = append(fields, ':')
	return appendLiteral(fields, value)
}

// Object puts braces around fields from AppendField.
func Object(fields []byte) string {
	if len(fields) == 0 {
		return "{}"
	}
	return "{" + string(fields[1:]) + "}"
}

// Fields yields the names and literal values of an object, without allocating.
func Fields(object string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		rest := object
		for {
			name, literal, length := FirstField(rest)
			if length == 0 || !yield(name, literal) {
				return
			}
			rest = rest[length:]
		}
	}
}

// FirstField reads the field that follows the brace or comma at the start of the text. Its length is 0 at the end.
func FirstField(text string) (name, literal string, length int) {
	if len(text) <= len("{}") {
		return "", "", 0
	}
	colon := 1 + literalLength(text[1:])
	start := min(colon+1, len(text))
	end := start + literalLength(text[start:])
	if end >= len(text) {
		return "", "", 0
	}
	return unquote(text[1:colon]), text[start:end], end
}

// literalLength returns the length of the string, number, word or list at the start of the text.
func literalLength(text string) int {
	if strings.HasPrefix(text, "[") {
		return listLength(text)
	}
	quoted := strings.HasPrefix(text, `"`)
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++ // skip the escaped character
		case quoted && c == '"':
			return i + 1
		case !quoted && (c == ',' || c == '}'):
			return i
		}
	}
	return len(text)
}
