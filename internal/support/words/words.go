// Package words helps to write messages: counts, lists, suggestions, and users' text made safe for a terminal.
package words

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number writes n with commas between thousands.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes "1 run" or "1,200 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins items with commas, and cuts a long list short.
func List(items []string) string {
	const (
		maxWhole = 14
		shown    = 12 // of a longer list
	)
	if len(items) > maxWhole {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// Shorten cuts text to at most n characters, of which the last is then an ellipsis.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	enough := min(len(text), (n+1)*utf8.UTFMax) // bytes to hold n+1 characters, however long the text is
	runes := []rune(text[:enough])
	if len(runes) <= n {
		return text
	}
	return string(runes[:max(0, n-1)]) + "…"
}

// Shell quotes each word that this system's shell would not take as it is, and joins them.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == "" || strings.ContainsFunc(filepath.ToSlash(word), needsQuotes) {
			word = quoteForShell(word)
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}

func quoteForShell(word string) string {
	if runtime.GOOS != "windows" {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// cmd.exe knows only double quotes. Backslashes count as escapes only before one.
	word = beforeQuote().ReplaceAllString(word, "$1$1$2$2")
	return `"` + word + `"`
}

var beforeQuote = Pattern(`(\\*)(?:(")|$)`)

func needsQuotes(r rune) bool {
	if r > unicode.MaxASCII {
		return true
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_=./:,+@%", r)
}
