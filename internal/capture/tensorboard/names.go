package tensorboard

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// stamp matches the parts of a path that only make it new: they say nothing about what is logged there.
var stamp = words.Pattern(strings.Join([]string{
	`version_\d+`,
	// Jan04_12-31-14
	`[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d`,
	// 1799065874.25, but not the digits of a fraction
	`[^\d.]1\d{9,}(\.\d+)?`,
	// 20270104-123114 and 2027-01-04 12:31:14.25
	`20\d\d[-_.]?[01]\d[-_.]?[0-3]\d([-_T /\\]{1,2}[0-2]\d([-_:.]?[0-5]\d){1,2}(\.\d+)?)?`,
	// 12-31-14
	`[0-2]\d[-:][0-5]\d[-:][0-5]\d`,
}, "|"))

const wordSeparator = "_"

// folderWords returns the words of a folder's path, without stamps. Files whose words agree feed the same series.
func folderWords(folder string) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(`/\_- `, r) }
	words := strings.FieldsFunc(stamp().ReplaceAllString(folder, "/"), isSeparator)
	return strings.Join(words, wordSeparator)
}

// qualifiers returns the words that set each folder apart from the others. The words that all have at their start or
// end are left out: they name the run, and a metric must have one name in all runs.
func qualifiers(folders []string) []string {
	words := make([][]string, len(folders))
	for i, folder := range folders {
		words[i] = strings.Split(folder, wordSeparator)
	}
	// A number means nothing without the word before it, as in fold_0.
	beginsWithNumber := func(list []string) bool { return len(list) > 1 && strings.Trim(list[1], "0123456789.") == "" }
	lastShared := ""
	for shareWord(words, func(list []string) string { return list[0] }) {
		lastShared = ""
		if slices.ContainsFunc(words, beginsWithNumber) {
			lastShared = words[0][0]
		}
		for i := range words {
			words[i] = words[i][1:]
		}
	}
	for shareWord(words, func(list []string) string { return list[len(list)-1] }) {
		for i := range words {
			words[i] = words[i][:len(words[i])-1]
		}
	}
	result := make([]string, len(folders))
	for i, list := range words {
		if lastShared != "" && len(list) > 0 {
			list = append([]string{lastShared}, list...)
		}
		result[i] = strings.Join(list, wordSeparator)
	}
	return result
}

// shareWord tells whether all the lists have the same word in the place that word picks.
func shareWord(lists [][]string, word func([]string) string) bool {
	for _, list := range lists {
		if len(list) == 0 || word(list) != word(lists[0]) {
			return false
		}
	}
	return len(lists) > 0
}
