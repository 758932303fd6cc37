package scalar

import (
	"slices"
	"strconv"
	"strings"
)

// A Decimal is a whole number that is written with a decimal point. To many programs 1.0 is not the same as 1.
type Decimal float64

// MarshalJSON keeps the decimal point.
func (d Decimal) MarshalJSON() ([]byte, error) { return d.appendTo(nil), nil }

func (d Decimal) appendTo(out []byte) []byte {
	return strconv.AppendFloat(out, float64(d), 'f', 1, 64)
}

// A List is several values that count as one, such as the sizes of a network's layers.
// It is held as its JSON text, so that it works with == and as the key of a map.
type List string

// ListOf returns the list of the items, which may be lists themselves.
func ListOf(items ...any) List {
	literals := make([]string, len(items))
	for i, item := range items {
		literals[i] = Literal(item)
	}
	return List("[" + strings.Join(literals, ",") + "]")
}

// Items reverses ListOf.
func (l List) Items() []any {
	items := []any{}
	rest := strings.TrimSuffix(strings.TrimPrefix(string(l), "["), "]")
	for rest != "" {
		literal := rest[:literalLength(rest)]
		item := FromLiteral(literal)
		if x, isNumber := item.(float64); isNumber && strings.HasSuffix(literal, ".0") {
			item = Decimal(x)
		}
		items = append(items, item)
		rest = strings.TrimPrefix(rest[len(literal):], ",")
	}
	return items
}

// MarshalJSON writes an array, and not a string.
func (l List) MarshalJSON() ([]byte, error) { return []byte(l), nil }

func compareLists(a, b List) int { return slices.CompareFunc(a.Items(), b.Items(), Compare) }

// listLength returns the length of the list at the start of the text.
func listLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += literalLength(text[i:]) - 1
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}
