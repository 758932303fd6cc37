package table

import (
	"strings"
	"unicode"

	"github.com/sweep/sweep/internal/support/words"
)

// This file recognizes ids. The head of a file gives a sign of one, and the number of its values decides.

var (
	idName = words.Pattern(`(^|[^\pL])(?i:id|uuid|guid)\.?$` + // "user_id"
		`|\p{Ll}(Id|ID)$` + // "userId"
		`|^(?i:id[_ ])`) // "id_user"
	indexName  = words.Pattern(`(?i)^(index|idx|row_?(id|names?|num(ber)?)|level_0)$`)
	personName = words.Pattern(
		`(?i)^(patient|subject|participant|person|user|customer|client|student)[-_. ]?(#|id|no|nr|num|number|code)?$`)
	serialName = words.Pattern(`(?i)(^|[^\pL])(no|nr|number|code|key|record|serial|account|ticket)\.?$|#$`)

	// pandas and readr rename an empty header.
	blankName = words.Pattern(`^(|Unnamed: \d+(\.\d+)?|\.\.\.\d+)$`)

	// "PC 17599", "a3f9c2" and "85123A", but not "3 kg".
	lettersAndDigits = words.Pattern(`^(\pL.*\d.*|\d[\d-]*\pL+-?\d[\pL\d-]*|\d{3,}\p{Lu}{1,2})$`)
	numberedWord     = words.Pattern(`^\pL{3,}[-_ ]?(0|[1-9]\d{0,2})$`) // "city12"
)

func isIDName(name string) bool {
	mayMatch := strings.Contains(strings.ToLower(name), "id") // the pattern is slow, and a table may be very wide
	return (mayMatch && idName().MatchString(name)) || indexName().MatchString(name)
}

func isBlankName(name string) bool {
	mayMatch := name == "" || name[0] == 'U' || name[0] == '.'
	return mayMatch && blankName().MatchString(name)
}

// An idSign is what speaks for a column being an id.
type idSign int

const (
	noIDSign   idSign = iota
	serialSign        // long whole numbers, or a name such as "account"
	codeSign          // digits with letters, or with zeros in front
	nameSign
)

// MinIDs is the fewest different values that an id has. Fewer are categories.
const MinIDs = 10

// provesID reports whether a column with this sign and so many different values, in so many cells, is an id.
func (s idSign) provesID(distinct, present int) bool {
	if distinct < MinIDs {
		return false
	}
	switch s {
	case nameSign:
		return true
	case codeSign:
		return distinct*distinct > present // it has more values than rows for each
	case serialSign:
		return 10*distinct >= 9*present
	default:
		return false
	}
}

// A codeSummary counts the cells of a sample that look like codes.
type codeSummary struct {
	present    int
	withDigit  int
	onlyDigits int
	mixed      int // digits and letters
	padded     int // with zeros in front
	round      int // ending in 0, as amounts do
	width      int // of the cells that are only digits, or unevenWidth
}

const unevenWidth = -1

func summarizeCodes(cells []string) codeSummary {
	var s codeSummary
	var mixed verdicts
	for _, cell := range cells {
		if isMissing(cell) {
			continue
		}
		s.present++
		digits := countDigits(cell)
		s.withDigit += oneIf(digits > 0)
		if digits == len(cell) {
			s.addDigits(cell)
		} else if digits > 0 && strings.ContainsFunc(cell, unicode.IsLetter) {
			s.mixed += oneIf(judge(&mixed, cell, mixesDigitsAndLetters))
		}
	}
	return s
}

func countDigits(cell string) int {
	digits := 0
	for i := range len(cell) {
		digits += oneIf(isDigit(cell[i]))
	}
	return digits
}

func mixesDigitsAndLetters(cell string) bool {
	return !isNumber(cell) && lettersAndDigits().MatchString(cell) && !numberedWord().MatchString(cell)
}

func (s *codeSummary) addDigits(cell string) {
	const monthDigits = 2 // 01 is as often a month or an hour
	s.padded += oneIf(len(cell) > monthDigits && cell[0] == '0')
	s.round += oneIf(cell[len(cell)-1] == '0')
	if s.onlyDigits == 0 {
		s.width = len(cell)
	} else if s.width != len(cell) {
		s.width = unevenWidth
	}
	s.onlyDigits++
}

// isCommon tells a way of writing codes from a few bad cells.
func (s codeSummary) isCommon(cells int) bool {
	const fewCells = 3
	return cells > fewCells && 10*cells >= s.present && s.mostHaveDigits()
}

func (s codeSummary) mostHaveDigits() bool { return 5*s.withDigit > 4*s.present }

func (s codeSummary) areMixed() bool { return s.isCommon(s.mixed) }

func (s codeSummary) arePadded() bool {
	haveOneWidth := s.padded > 0 && s.width != unevenWidth && s.present > 1
	return s.onlyDigits == s.present && (haveOneWidth || s.isCommon(s.padded))
}

func (s codeSummary) sign(name string, hasIDName bool) idSign {
	const longSerialDigits = 8
	isLong := s.width >= longSerialDigits && 2*s.round < s.present

	switch {
	case hasIDName, s.mostHaveDigits() && personName().MatchString(name):
		return nameSign
	case s.areMixed(), s.arePadded():
		return codeSign
	case s.onlyDigits == s.present && (isLong || serialName().MatchString(name)):
		return serialSign
	default:
		return noIDSign
	}
}
