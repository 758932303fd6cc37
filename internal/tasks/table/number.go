package table

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

func isMissing(cell string) bool {
	if len(cell) > 4 {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "nan", "null", "?", "#n/a", "<na>", `\n`:
		return true
	}
	return false
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortDecimal reads the usual number at the start of a text, exactly and several times faster than strconv.
// It returns how far the digits reach, and whether they are few enough.
func shortDecimal(text []byte, mark byte) (x float64, end int, ok bool) {
	minus := 0 // a number, since a branch on it would be guessed wrong half the time
	if len(text) > 0 {
		minus = bit(text[0] == '-')
	}
	whole, decimals := int64(0), 0
	for end = minus; end < len(text) && text[end]-'0' < 10; end++ {
		whole = whole*10 + int64(text[end]-'0')
	}
	digits := end - minus
	if end < len(text) && text[end] == mark {
		for end++; end < len(text) && text[end]-'0' < 10; end++ {
			whole, decimals = whole*10+int64(text[end]-'0'), decimals+1
		}
	}
	if digits += decimals; digits == 0 || digits >= len(powersOfTen) {
		return 0, end, false
	}
	return float64(whole*int64(1-2*minus)) / powersOfTen[decimals], end, true
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// plainNumber reads a cell as programs write it: digits, with no groups, spaces or symbols.
func plainNumber(cell []byte, mark byte) (float64, bool) {
	switch x, end, ok := shortDecimal(cell, mark); {
	case ok && end == len(cell):
		return x, true
	case end > 0 && (end == len(cell) || cell[end]|0x20 == 'e'):
		if mark == ',' {
			cell = bytes.Replace(cell, []byte(","), []byte("."), 1)
		}
		return longNumber(cell)
	}
	return 0, false
}

func longNumber(cell []byte) (float64, bool) {
	x, err := strconv.ParseFloat(string(cell), 64)
	return x + 0, err == nil
}

// Numbers as spreadsheets show them, for each decimal mark: an optional sign and currency, digits in
// optional groups, a fraction, an exponent, and a percent sign or currency.
var spelledNumbers = sync.OnceValue(func() map[byte]*regexp.Regexp {
	return map[byte]*regexp.Regexp{'.': spelledNumber(`\.`, `,`), ',': spelledNumber(`,`, `\.`)}
})

func spelledNumber(mark, group string) *regexp.Regexp {
	const space, minus = ` \x{a0}\x{202f}`, `([-+−]?)`
	group = `[` + group + space + `'’]`
	return regexp.MustCompile(`^` + minus + `(?:\p{Sc}[` + space + `]?` + minus + `)?` +
		`(\d*|[1-9]\d{0,2}(?:` + group + `\d{2,3})*` + group + `\d{3})(?:` + mark + `(\d*))?([eE][-+]?\d+)?[` + space + `]?(%|\p{Sc})?$`)
}

// number reads a cell whose decimal mark is known.
func number(cell string, mark byte) (float64, bool) {
	if x, ok := plainNumber([]byte(cell), mark); ok {
		return x, true
	}
	if !strings.ContainsFunc(cell, isDigit) {
		return 0, false
	}
	if cell[0] == '(' && cell[len(cell)-1] == ')' { // an accountant's minus
		cell = "-" + cell[1:len(cell)-1]
	}
	parts := spelledNumbers()[mark].FindStringSubmatch(cell)
	if parts == nil {
		return 0, false
	}
	sign, exponent := strings.ReplaceAll(parts[1]+parts[2], "−", "-"), parts[5]
	if parts[6] == "%" {
		exponent += "e-2"
	}
	whole := strings.Map(func(r rune) rune {
		if !isDigit(r) {
			return -1
		}
		return r
	}, parts[3])
	return longNumber([]byte(sign + whole + "." + parts[4] + exponent))
}

func isNumber(cell string) bool {
	_, ok := number(cell, '.')
	if !ok {
		_, ok = number(cell, ',')
	}
	return ok
}

func hasMark(cell string) bool { return strings.Contains(cell, ".") || strings.Contains(cell, ",") }

// markOf returns the decimal mark that a cell proves, or 0 if it reads both ways (1,234) or neither.
func markOf(cell string) byte {
	if !hasMark(cell) {
		return 0
	}
	_, point := number(cell, '.')
	_, comma := number(cell, ',')
	switch {
	case point && !comma:
		return '.'
	case comma && !point:
		return ','
	}
	return 0
}

// unitOf returns the word that follows the number in nearly all cells, if they hold too many values for categories.
func unitOf(cells []string) string {
	unit, values, others := "", map[string]bool{}, 0
	for _, cell := range cells {
		end := strings.LastIndexFunc(cell, isDigit) + 1
		switch suffix := strings.TrimSpace(cell[end:]); {
		case isMissing(cell):
		case strings.ContainsFunc(suffix, unicode.IsLetter) && (unit == "" || suffix == unit) && isNumber(cell[:end]):
			unit, values[cell] = suffix, true
		case others > len(cells)/10:
			return ""
		default:
			others++
		}
	}
	if len(values) < 5 || others > len(values) {
		return ""
	}
	return unit
}
