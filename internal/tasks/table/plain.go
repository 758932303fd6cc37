package table

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// This file reads numbers as programs write them.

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
