package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// flagsOf reads a command's flags: --name=value, --name value, a bare --name as true, and name=value.
// Those before the script are its interpreter's. Without a script, short flags may be too, so they do not count.
func flagsOf(argv []string, script string) param.Values {
	if end := slices.Index(argv, "--"); end >= 0 {
		argv = argv[:end]
	}
	at := slices.IndexFunc(argv, func(word string) bool { return filepath.ToSlash(filepath.Clean(word)) == script })
	rest := argv[min(max(at, 0)+1, len(argv)):]
	params := param.Values{}
	for len(rest) > 0 {
		word := rest[0]
		rest = rest[1:]
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		isShort := isFlag(word) && word[1] != '-'
		switch {
		case name == "" || strings.ContainsAny(name, " \n;") || isShort && at < 0:
		case joined:
			params[name] = scalar.FromText(value)
		case isFlag(word) && (len(rest) == 0 || isFlag(rest[0])):
			params[name] = true
		case isFlag(word):
			n := valueWords(rest)
			params[name] = scalar.FromText(strings.Join(rest[:n], " "))
			rest = rest[n:]
		}
	}
	return params
}

// valueWords returns the number of words that are a flag's value: one, or several numbers as in --layers 64 32.
func valueWords(words []string) int {
	n := 1
	for n < len(words) && isNumber(words[n-1]) && isNumber(words[n]) {
		n++
	}
	return n
}

func isNumber(word string) bool {
	_, ok := scalar.FromText(word).(float64)
	return ok
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' && !isNumber(word) }
