// Package scalar reads, writes and orders the single values that parameters take:
// numbers, words, truth values, and lists that count as one value.
package scalar

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// maxExact is the magnitude from which a float64 no longer holds every whole number.
const maxExact = 1 << 53

// FromText reads a word from a command line or a log as the number or truth value that it spells, if it does.
// Codes such as 007, and whole numbers with more digits than can be kept, stay text.
func FromText(text string) any {
	if text == "true" || text == "false" {
		return text == "true"
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(x, 0) || math.IsNaN(x) || isCode(text) {
		return text
	}
	if math.Abs(x) < maxExact {
		return x + 0 // adding 0 turns -0 into 0
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if strings.ContainsAny(text, ".eE") { // written as a float, so its last digits were never exact
		return x
	}
	return text
}

// isCode recognizes what Go would read as a number, but people do not mean as one: 007, 1_000 and 0x1p4.
func isCode(text string) bool {
	zeroPadded := len(text) > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9'
	return zeroPadded || strings.ContainsAny(text, "_xX")
}

// FromLiteral reverses Literal.
func FromLiteral(literal string) any {
	if strings.HasPrefix(literal, `"`) {
		return unquote(literal)
	}
	if strings.HasPrefix(literal, "[") {
		return List(literal)
	}
	return FromText(literal)
}

// Literal writes a value as JSON and TOML spell it. A whole number has no decimal point, unless it is a Decimal.
func Literal(value any) string {
	return string(appendLiteral(make([]byte, 0, 32), value))
}

// Text is Literal without quotes around a string.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	if reflected := reflect.ValueOf(value); reflected.Kind() == reflect.String {
		return reflected.String()
	}
	return Literal(value)
}

func appendLiteral(out []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(out, "null"...)
	case string:
		return appendQuoted(out, value)
	case bool:
		return strconv.AppendBool(out, value)
	case float64:
		return appendFloat(out, value, 64)
	case Decimal:
		return value.appendTo(out)
	case List:
		return append(out, value...)
	}
	return appendByKind(out, value)
}

// appendByKind writes the values that Go programs give: numbers of other sizes, and types of their own.
func appendByKind(out []byte, value any) []byte {
	reflected := reflect.ValueOf(value)
	switch {
	case reflected.CanInt():
		return strconv.AppendInt(out, reflected.Int(), 10)
	case reflected.CanUint():
		return strconv.AppendUint(out, reflected.Uint(), 10)
	case reflected.CanFloat():
		return appendFloat(out, reflected.Float(), reflected.Type().Bits())
	case reflected.Kind() == reflect.String:
		return appendQuoted(out, reflected.String())
	case reflected.Kind() == reflect.Bool:
		return strconv.AppendBool(out, reflected.Bool())
	}
	return fmt.Append(out, value)
}

func appendFloat(out []byte, x float64, bits int) []byte {
	if x == math.Trunc(x) && math.Abs(x) < maxExact {
		return strconv.AppendInt(out, int64(x), 10)
	}
	return strconv.AppendFloat(out, x, 'g', -1, bits)
}

func appendQuoted(out []byte, text string) []byte {
	if !isPlainASCII(text) {
		quoted, _ := json.Marshal(text) // a string cannot fail
		return append(out, quoted...)
	}
	out = append(out, '"')
	out = append(out, text...)
	return append(out, '"')
}

// isPlainASCII reports whether JSON can hold the text without escapes.
func isPlainASCII(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func unquote(literal string) string {
	if len(literal) >= 2 && !strings.Contains(literal, `\`) {
		return literal[1 : len(literal)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(literal), &text) // written by appendQuoted
	return text
}

// Compare orders values: numbers by size, then words by their text, then lists by their items.
func Compare(a, b any) int {
	x, aIsNumber := asFloat(a)
	y, bIsNumber := asFloat(b)
	switch {
	case aIsNumber && bIsNumber:
		if x != y {
			return cmp.Compare(x, y)
		}
		// Large whole numbers can differ in digits that a float64 does not keep.
		m, _ := a.(int64)
		n, _ := b.(int64)
		return cmp.Compare(m, n)
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	}
	first, aIsList := a.(List)
	second, bIsList := b.(List)
	switch {
	case aIsList && bIsList:
		return compareLists(first, second)
	case aIsList:
		return 1
	case bIsList:
		return -1
	}
	return cmp.Compare(Text(a), Text(b))
}

// asFloat converts the types of number that this package returns.
func asFloat(value any) (x float64, isNumber bool) {
	switch value := value.(type) {
	case float64:
		return value, true
	case int64:
		return float64(value), true
	case Decimal:
		return float64(value), true
	}
	return 0, false
}

// Round rounds x to a number of significant decimal digits.
func Round(x float64, digits int) float64 {
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], x, 'e', digits-1, 64)
	rounded, _ := strconv.ParseFloat(string(text), 64)
	return rounded + 0 // adding 0 turns -0 into 0
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool {
	return math.Abs(x) <= math.MaxFloat64
}

// IsValid reports whether a value is a finite number, a string or a bool, of any Go type.
func IsValid(value any) bool {
	v := reflect.ValueOf(value)
	if v.CanFloat() {
		return Finite(v.Float())
	}
	return v.CanInt() || v.CanUint() || v.Kind() == reflect.String || v.Kind() == reflect.Bool
}
