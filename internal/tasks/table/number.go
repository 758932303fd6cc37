package table

import (
	"bytes"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/sweep/sweep/internal/support/words"
)

// A decimal mark is '.', ',' or unknownMark.
const unknownMark = 0

// maxExactDigits is how many decimal digits a float64 always holds exactly.
const maxExactDigits = 15

// maxShortDigits is how many a uint64 always holds. That is room for the 17 with which programs print a float64.
const maxShortDigits = 19

var powersOfTen = [maxShortDigits + 1]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

func isDigit[T byte | rune](c T) bool { return '0' <= c && c <= '9' }

func isASCIILetter(c byte) bool { return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') }

// parseShortDecimal reads the usual number at the start of a text, exactly and several times faster than strconv.
// It returns how far the digits reach, and whether there are some but at most maxShortDigits.
func parseShortDecimal(text []byte, mark byte) (x float64, end int, ok bool) {
	// The sign goes into arithmetic, since a branch on it would be predicted wrongly half the time.
	minusSigns := 0
	if len(text) > 0 {
		minusSigns = oneIf(text[0] == '-')
	}
	sign := int64(1 - 2*minusSigns)

	significand := uint64(0)
	end = minusSigns
	for end < len(text) && isDigit(text[end]) {
		significand = significand*10 + uint64(text[end]-'0')
		end++
	}
	wholeDigits := end - minusSigns

	decimals := 0
	if end < len(text) && text[end] == mark {
		end++
		for end < len(text) && isDigit(text[end]) {
			significand = significand*10 + uint64(text[end]-'0')
			decimals++
			end++
		}
	}

	digits := wholeDigits + decimals
	if digits == 0 || digits > maxShortDigits {
		return 0, end, false
	}
	if significand >= firstInexact {
		return float64(sign) * roundedQuotient(significand, uint64(powersOfTen[decimals])), end, true
	}
	return float64(sign*int64(significand)) / powersOfTen[decimals], end, true
}

// firstInexact is where a float64 no longer holds every whole number.
const firstInexact = 1 << 53

// roundedQuotient returns the float64 that is nearest to n/d. Neither may be 0.
func roundedQuotient(n, d uint64) float64 {
	const fractionBits = 62 // of the quotient of two numbers of one length, which then fits an int64
	nShift := bits.LeadingZeros64(n)
	dShift := bits.LeadingZeros64(d)
	high, low := bits.Mul64(n<<nShift, 1<<fractionBits)
	quotient, remainder := bits.Div64(high, low, d<<dShift)
	// The lowest bit is far beyond a float64's. Setting it keeps a little more than a half from rounding as a half.
	quotient |= uint64(oneIf(remainder != 0))
	return math.Ldexp(float64(int64(quotient)), dShift-nShift-fractionBits)
}

// oneIf compiles to code without a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// parsePlain reads a cell as programs write it: digits, with no groups, spaces or symbols.
func parsePlain(cell []byte, mark byte) (float64, bool) {
	x, end, ok := parseShortDecimal(cell, mark)
	if ok && end == len(cell) {
		return x, true
	}
	if end == 0 {
		return 0, false
	}
	if end < len(cell) && cell[end] != 'e' && cell[end] != 'E' {
		return 0, false
	}
	// The cell has many digits, or an exponent.
	if mark == ',' {
		cell = bytes.Replace(cell, []byte(","), []byte("."), 1)
	}
	return parseFloat(string(cell))
}

func parseFloat(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x + 0, err == nil // adding 0 turns −0 into 0
}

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
	_, end := leadingDigits(cell, start)
	return end-start == lastGroupDigits
}
