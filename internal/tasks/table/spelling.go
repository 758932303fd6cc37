package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// This file decides which spellings mean the same.

// tidySpaces gives one spelling to texts that differ only in spacing or Unicode form.
func tidySpaces(text string) string {
	isControlOrWide := func(r rune) bool { return r < ' ' || r > unicode.MaxASCII }
	if !strings.ContainsFunc(text, isControlOrWide) && !strings.Contains(text, "  ") {
		return strings.Trim(text, " ")
	}
	return strings.Join(strings.Fields(norm.NFKC.String(text)), " ")
}

// fold gives one spelling to names that differ only in letter case, spacing or Unicode form.
func fold(name string) string { return strings.ToLower(tidySpaces(name)) }

// categoryOf returns the category of a cell that is not missing. Words come in lower case, and codes as they are.
func categoryOf(cell string, decimalMark byte) string {
	if _, ok := parsePlain([]byte(cell), ','); ok && decimalMark == ',' {
		return strings.Replace(cell, ",", ".", 1)
	}
	text := tidySpaces(cell)
	lower := strings.ToLower(text)
	if lower == text {
		return text
	}
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	hasWord := slices.ContainsFunc(strings.FieldsFunc(lower, isNoLetter), isWord)
	if hasWord && !slices.ContainsFunc(strings.FieldsFunc(text, isNoLetter), hasMixedCase) {
		return lower
	}
	return text
}

// hasMixedCase reports whether letters are neither in lower case, nor in capitals, nor have just a capital first.
func hasMixedCase(letters string) bool {
	rest := string([]rune(letters)[1:])
	return letters != strings.ToUpper(letters) && rest != strings.ToLower(rest)
}

var twoLetterWords = []string{"no", "ok", "on", "in", "up", "go", "hi", "lo", "ja", "si", "sí", "да"}

// isWord tells a word in lower case from a short code, such as a grade or a genotype.
func isWord(lower string) bool {
	const shortestWord = 3
	letters := []rune(lower)
	if len(letters) < shortestWord {
		return slices.Contains(twoLetterWords, lower)
	}
	var hasVowel, hasConsonant bool
	inPairs := len(letters)%2 == 0
	for i, letter := range letters {
		isVowel := strings.ContainsRune("aeiouy", letter)
		hasVowel = hasVowel || isVowel || letter > unicode.MaxASCII
		hasConsonant = hasConsonant || !isVowel || letter == 'y'
		inPairs = inPairs && letter == letters[i-i%2]
	}
	return hasVowel && hasConsonant && !inPairs
}

// Loosely returns what is left of a category without its letter case and the spelling of its number.
// Categories are sorted and fingerprinted in this form, so that a table keeps its runs however it is saved.
func Loosely(category string) string {
	x, ok := parseWithEitherMark(category)
	if ok && len(category) <= maxExactDigits { // longer codes could round to the same number
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return fold(category)
}
