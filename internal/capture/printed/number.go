package printed

import (
	"math"
	"strconv"
	"strings"
)

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// byteAt returns 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func digitsAt(text string) int {
	length := 0
	for length < len(text) && isDigit(text[length]) {
		length++
	}
	return length
}

func skipSpaces(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// minusSign is what typeset text has in place of a hyphen.
const minusSign = "−"

// exponentLetters are C's, Fortran's and Julia's.
const exponentLetters = "eEdDf"

// numberAt reads a number that ends where a word would, and returns its length, or 0.
// Dates, times, versions, parts of file names and 12ms are no numbers.
func numberAt(text string) (value float64, length int) {
	const longest = 400
	value, length = shortDecimalAt(text)
	if length > 0 {
		return value, length
	}
	if unsigned, found := strings.CutPrefix(text, minusSign); found && isDigit(byteAt(unsigned, 0)) {
		value, length = numberAt(unsigned)
		if length == 0 {
			return 0, 0
		}
		return -value, len(minusSign) + length
	}
	for length < min(len(text), longest) && continuesNumber(text, length) {
		length++
	}
	next := byteAt(text, length)
	beyond := byteAt(text, length+1)
	if next == ':' && isDigit(beyond) || next == '-' && (isDigit(beyond) || isLetter(beyond)) {
		return 0, 0
	}
	digits := text[:length]
	if next == ',' {
		length = groupedLength(text, length)
		digits = strings.ReplaceAll(text[:length], ",", "")
	}
	value, ok := parseNumber(strings.TrimRight(digits, "."))
	if !ok {
		return 0, 0
	}
	return value, length
}

// shortDecimalAt reads what most numbers are: a few digits with at most one point, and nothing that could go on.
// Both sides of its division are exact, so the result is what strconv gives.
func shortDecimalAt(text string) (value float64, length int) {
	const exactDigits = 15
	digits := 0.0
	divisor := 1.0
	afterPoint := false
	for ; length < len(text) && length <= exactDigits; length++ {
		c := text[length]
		if c == '.' && !afterPoint && length > 0 {
			afterPoint = true
			continue
		}
		if !isDigit(c) {
			break
		}
		digits = 10*digits + float64(c-'0')
		if afterPoint {
			divisor *= 10
		}
	}
	next := byteAt(text, length)
	ends := next == 0 || next == ' ' || next == '}' || next == ',' && afterPoint
	if !ends || length > exactDigits {
		return 0, 0
	}
	return digits / divisor, length
}

func continuesNumber(text string, i int) bool {
	c := text[i]
	if c == '-' || c == '+' {
		return i == 0 || strings.IndexByte(exponentLetters, text[i-1]) >= 0
	}
	return isDigit(c) || c == '.' || isLetter(c)
}

// groupedLength extends the first digits of a number over its groups of thousands, as in 2,500.5.
func groupedLength(text string, length int) int {
	const group = 3
	first := strings.TrimLeft(text[:length], "+-")
	if first == "" || len(first) > group || digitsAt(first) < len(first) || first[0] == '0' {
		return length
	}
	end := length
	for byteAt(text, end) == ',' && digitsAt(text[end+1:]) == group {
		end += 1 + group
	}
	if end > length && byteAt(text, end) == '.' {
		end += 1 + digitsAt(text[end+1:])
	}
	return end
}

func parseNumber(text string) (float64, bool) {
	unsigned := strings.TrimLeft(text, "+-")
	first := byteAt(unsigned, 0)
	if strings.EqualFold(unsigned, "nan") { // C prints -nan
		return math.NaN(), true
	}
	if !isDigit(first) && first != '.' && first|0x20 != 'i' {
		return 0, false
	}
	if byteAt(unsigned, 1)|0x20 == 'x' || strings.IndexByte(text, '_') >= 0 {
		return 0, false
	}
	// Only with a point, since 12d3 is more likely a hash.
	if letter := strings.IndexAny(text, "dDf"); letter > 0 && strings.Contains(text[:letter], ".") {
		text = text[:letter] + "e" + text[letter+1:]
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil || math.IsInf(value, 0) // too large is infinite
}

// decimalCommaAt reads a number such as 0,41 and returns its length, or 0. It passes over a list such as 1,2,3,
// and over what may be thousands, as in 1,234.
func decimalCommaAt(text string) (value float64, length int) {
	unsigned := strings.TrimPrefix(text, "-")
	comma := len(text) - len(unsigned) + digitsAt(unsigned)
	if byteAt(text, comma) != ',' {
		return 0, 0
	}
	if _, length := numberAt(text); length != comma || !isDigit(unsigned[0]) {
		return 0, 0
	}
	decimals := text[comma+1:]
	_, length = numberAt(decimals)
	isList := byteAt(decimals, length) == ',' && isDigit(byteAt(decimals, length+1))
	if length == 0 || !isDigit(decimals[0]) || isList {
		return 0, 0
	}
	value, ok := parseNumber(text[:comma] + "." + strings.TrimRight(decimals[:length], "."))
	if !ok {
		return 0, 0
	}
	return value, comma + 1 + length
}

// wrappers are how Python prints a number that is still in a tensor, a NumPy type or a string.
var wrappers = []string{
	"tensor(", "tf.Tensor(", "Tensor(", "Array(", "array(", "np.float64(", "np.float32(", "np.float16(", "np.int64(",
	"'", `"`,
}

// wrappedNumberAt is numberAt for a number that may be wrapped, or be all that a list holds.
func wrappedNumberAt(text string) (value float64, length int) {
	rest := text
	for i := 0; i < len(wrappers) && !isDigit(byteAt(rest, 0)); i++ {
		rest = strings.TrimPrefix(rest, wrappers[i])
	}
	rest, listed := strings.CutPrefix(rest, "[")
	value, length = numberAt(rest)
	if length == 0 || listed && byteAt(rest, length) != ']' {
		return 0, 0
	}
	return value, len(text) - len(rest) + length
}

// progressAt reads a count that may have a total, such as "3", "3/10" or "3 of 10".
func progressAt(text string) (progress, int) {
	done, length := numberAt(text)
	if length == 0 || math.IsNaN(done) {
		return progress{}, 0
	}
	rest := skipSpaces(text[length:])
	rest, found := strings.CutPrefix(rest, "/")
	if !found {
		rest, found = strings.CutPrefix(rest, "of ")
	}
	rest = skipSpaces(rest)
	total, totalLength := numberAt(rest)
	if !found || totalLength == 0 {
		return progress{done: done, has: true}, length
	}
	return progress{done: done, total: total, has: true}, len(text) - len(rest) + totalLength
}

// sameFigure reports whether two values are equal, or one is the other with fewer decimals.
func sameFigure(a, b float64) bool {
	if a == b || math.IsNaN(a) && math.IsNaN(b) {
		return true
	}
	for scale := 1e2; scale <= 1e8; scale *= 10 {
		if a != 0 && b != 0 && (math.Round(a*scale)/scale == b || math.Round(b*scale)/scale == a) {
			return true
		}
	}
	return false
}
