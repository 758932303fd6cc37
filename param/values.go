package param

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Values is one choice of parameters. A value is a finite float64, a string, a bool,
// or an int64 that is too large for a float64 to hold.
type Values map[string]any

// Float returns a number, or 0 if the parameter is absent or no number.
func (v Values) Float(name string) float64 { x, _ := v[name].(float64); return x }

// Int returns a whole number.
func (v Values) Int(name string) int { return int(v.Float(name)) }

// String returns a word, or "" if the parameter is absent or no word.
func (v Values) String(name string) string { s, _ := v[name].(string); return s }

// Bool reports whether the parameter is true.
func (v Values) Bool(name string) bool { return v[name] == true }

// Names returns the parameters' names in order.
func (v Values) Names() []string {
	names := make([]string, 0, len(v))
	for name := range v {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// JSON returns the values as an object in one fixed spelling, so equal values give equal text.
func (v Values) JSON() string {
	out := make([]byte, 0, 256)
	for _, name := range v.Names() {
		out = AppendField(out, name, v[name])
	}
	return Object(out)
}

// AppendField adds a comma and one field of an object. A nil value is null.
func AppendField(fields []byte, name string, value any) []byte {
	fields = append(appendQuoted(append(fields, ','), name), ':')
	if value == nil {
		return append(fields, "null"...)
	}
	return appendLiteral(fields, value)
}

// Object puts braces around fields from AppendField.
func Object(fields []byte) string { return "{" + string(fields[min(len(fields), 1):]) + "}" }

// FromJSON reverses Values.JSON.
func FromJSON(text string) Values {
	values := make(Values, strings.Count(text, `":`))
	for name, literal := range Fields(text) {
		values[name] = FromLiteral(literal)
	}
	return values
}

// Fields yields the names and literal values in the output of Values.JSON, without allocating.
// Sweeps hold up to millions of these objects, and encoding/json takes ten times as long.
func Fields(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := text; ; {
			name, literal, n := FirstField(rest)
			if rest = rest[n:]; n == 0 || !yield(name, literal) {
				return
			}
		}
	}
}

// FirstField reads the field that follows the brace or comma at the start of the text. Its length is 0 at the end.
func FirstField(text string) (name, literal string, length int) {
	if len(text) <= 2 {
		return "", "", 0
	}
	colon := 1 + literalLength(text[1:])
	end := colon + 1 + literalLength(text[min(colon+1, len(text)):])
	if end >= len(text) {
		return "", "", 0
	}
	return unquote(text[1:colon]), text[colon+1 : end], end
}

func literalLength(text string) int {
	quoted := strings.HasPrefix(text, `"`)
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quoted && c == '"':
			return i + 1
		case !quoted && (c == ',' || c == '}'):
			return i
		}
	}
	return len(text)
}

func unquote(literal string) string {
	if len(literal) >= 2 && strings.IndexByte(literal, '\\') < 0 {
		return literal[1 : len(literal)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(literal), &text) // written by appendQuoted
	return text
}

// FromLiteral reverses Literal.
func FromLiteral(literal string) any {
	if strings.HasPrefix(literal, `"`) {
		return unquote(literal)
	}
	return FromText(literal)
}

// FromText reads a word from a command line or a log as the number or truth value that it spells, if it does.
// Codes such as 007, and whole numbers with more digits than can be kept, stay text.
func FromText(text string) any {
	if text == "true" || text == "false" {
		return text == "true"
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(x, 0) || math.IsNaN(x) || strings.IndexByte(text, '_') >= 0 || len(text) > 2 && (text[1]|0x20 == 'x' || text[2]|0x20 == 'x') {
		return text
	}
	if len(text) > 1 && text[0] == '0' && text[1]-'0' < 10 {
		return text
	}
	if math.Abs(x) >= maxExact {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n
		} else if !strings.ContainsAny(text, ".eE") {
			return text
		}
	}
	return x + 0
}

const maxExact = 1 << 53

// Literal writes a value as JSON and TOML spell it. A whole number has no decimal point.
func Literal(value any) string { return string(appendLiteral(make([]byte, 0, 32), value)) }

// Text is Literal without quotes around a string.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return Literal(value)
}

func appendLiteral(out []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return appendQuoted(out, value)
	case bool:
		return strconv.AppendBool(out, value)
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < maxExact {
			return strconv.AppendInt(out, int64(value), 10)
		}
		return strconv.AppendFloat(out, value, 'g', -1, 64)
	}
	return fmt.Append(out, value)
}

func appendQuoted(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(text) // a string cannot fail
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}

// Compare orders values: numbers by size, then the rest by their text.
func Compare(a, b any) int {
	x, aIsNumber := a.(float64)
	y, bIsNumber := b.(float64)
	switch {
	case aIsNumber && bIsNumber:
		return cmp.Compare(x, y)
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	}
	return cmp.Compare(Text(a), Text(b))
}

// Round rounds x to a number of significant decimal digits.
func Round(x float64, digits int) float64 {
	var buffer [32]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], x, 'e', digits-1, 64)), 64)
	return rounded + 0
}
