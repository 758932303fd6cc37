package table

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/sweep/sweep/internal/support/words"
)

// A decimal mark is '.', ',' or unknownMark.
const unknownMark = 0

// These match numbers as spreadsheets show them.
var (
	formattedWithPoint = formattedNumber(`\.`, `,`)
	formattedWithComma = formattedNumber(`,`, `\.`)
)

// The submatches of a formattedNumber.
const (
	signPart = 1 + iota
	signAfterCurrencyPart
	wholePart
	fractionPart
	exponentPart
	suffixPart
)

func formattedNumber(decimalMark, groupMark string) func() *regexp.Regexp {
	const (
		spaces   = ` \x{a0}\x{202f}`
		sign     = `([-+−]?)`
		currency = `(?:\p{Sc}[` + spaces + `]?` + sign + `)?`
		exponent = `([eE][-+]?\d+)?`
		suffix   = `[` + spaces + `]?(%|\p{Sc})?`
	)
	group := `[` + groupMark + spaces + `'’]`
	whole := `(\d*|[1-9]\d{0,2}(?:` + group + `\d{2,3})*` + group + `\d{3})` // India groups digits in twos
	fraction := `(?:` + decimalMark + `(\d*))?`
	return words.Pattern(`^` + sign + currency + whole + fraction + exponent + suffix + `$`)
}

// parseNumber reads a cell, plain or formatted, whose decimal mark is known.
func parseNumber(cell string, mark byte) (float64, bool) {
	if x, ok := parsePlain([]byte(cell), mark); ok {
		return x, true
	}
	if !strings.ContainsFunc(cell, isDigit) {
		return 0, false
	}
	if word, rest := cutCurrencyWord(cell); word != "" {
		cell = "¤" + rest // the sign for any currency
	}
	if isASCIILetter(cell[0]) {
		return 0, false
	}
	if cell[0] == '(' && cell[len(cell)-1] == ')' { // an accountant's minus
		cell = "-" + cell[1:len(cell)-1]
	}
	pattern := formattedWithPoint
	if mark == ',' {
		pattern = formattedWithComma
	}
	parts := pattern().FindStringSubmatch(cell)
	if parts == nil {
		return 0, false
	}

	sign := strings.ReplaceAll(parts[signPart]+parts[signAfterCurrencyPart], "−", "-")
	exponent := parts[exponentPart]
	if parts[suffixPart] == "%" {
		exponent += "e-2"
	}
	return parseFloat(sign + onlyDigits(parts[wholePart]) + "." + parts[fractionPart] + exponent)
}

func onlyDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, text)
}

func parseWithEitherMark(cell string) (float64, bool) {
	if x, ok := parseNumber(cell, '.'); ok {
		return x, true
	}
	return parseNumber(cell, ',')
}

func isNumber(cell string) bool {
	_, ok := parseWithEitherMark(cell)
	return ok
}

func hasMark(cell string) bool {
	for i := range len(cell) { // in so short a text, a loop is quicker than a search for each mark
		if cell[i] == '.' || cell[i] == ',' {
			return true
		}
	}
	return false
}

// provenMark returns the decimal mark that a cell proves, or unknownMark if it reads both ways (1,234) or neither.
func provenMark(cell string) byte {
	if !hasMark(cell) {
		return unknownMark
	}
	_, readsWithPoint := parseNumber(cell, '.')
	if readsWithPoint && !strings.Contains(cell, ",") && !pointCouldGroup(cell) { // this spares most cells a pattern
		return '.'
	}
	_, readsWithComma := parseNumber(cell, ',')
	switch {
	case readsWithPoint == readsWithComma:
		return unknownMark
	case readsWithPoint:
		return '.'
	default:
		return ','
	}
}

// commonUnit returns the word that follows the number in nearly all cells, or "" if there is none.
func commonUnit(cells []string) string {
	const minDistinctValues = 5 // fewer are categories, such as "1st" and "3rd"
	maxExceptions := len(cells)/10 + 1
	unit := ""
	distinct := map[string]bool{}
	exceptions := 0
	for _, cell := range cells {
		if isMissing(cell) {
			continue
		}
		numberEnd := strings.LastIndexFunc(cell, isDigit) + 1
		suffix := strings.TrimSpace(cell[numberEnd:])
		couldBeUnit := strings.ContainsFunc(suffix, unicode.IsLetter) && (unit == "" || suffix == unit)
		if couldBeUnit && isNumber(cell[:numberEnd]) {
			unit = suffix
			distinct[cell] = true
			continue
		}
		exceptions++
		if exceptions > maxExceptions {
			return ""
		}
	}
	if len(distinct) < minDistinctValues || exceptions > len(distinct) {
		return ""
	}
	return unit
}

// pointCouldGroup reports whether a cell's point has as many digits after it as it would need to separate thousands.
func pointCouldGroup(cell string) bool {
	const lastGroupDigits = 3
	start := strings.IndexByte(cell, '.') + 1
	_, rest := cutNumber(cell[start:])
	end := len(cell) - len(rest)
	return end-start == lastGroupDigits
}
