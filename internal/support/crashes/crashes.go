// Package crashes knows what programs print when they crash.
package crashes

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

const tracebackOpening = "Traceback (most recent call last):"

// hydrasLastWords follow a traceback.
const hydrasLastWords = "Set the environment variable HYDRA_FULL_ERROR=1"

// lastWords open what Hydra, R, Julia, Java, Rust, Go and C++ print when an error ends the process.
var lastWords = []string{
	hydrasLastWords, "Execution halted", "ERROR: LoadError: ",
	`Exception in thread "main"`, "thread 'main' ", "panic: ", "terminate called ",
}

var signalWords = []string{"Killed", "Aborted", "Segmentation fault", "Bus error"}

// signalLine is what a shell says of a child that a signal has killed.
var signalLine = words.Pattern(`(?:^|: +\d+ )(?:` + strings.Join(signalWords, "|") + `)(?:$| \(core|  )`)

// OpensTraceback reports whether a line is the first of a Python traceback. That may stand behind a progress bar.
func OpensTraceback(line string) bool { return strings.HasSuffix(line, tracebackOpening) }

// IsFatal reports whether a line says that an error or a signal has ended a process.
func IsFatal(line string) bool {
	if slices.ContainsFunc(lastWords, func(opening string) bool { return strings.HasPrefix(line, opening) }) {
		return true
	}
	// This spares most lines the regular expression.
	hasSignalWord := slices.ContainsFunc(signalWords, func(word string) bool { return strings.Contains(line, word) })
	return hasSignalWord && signalLine().MatchString(line)
}

// Last returns the number of the line of a log at which its last traceback or other crash starts, or 0.
func Last(log []byte) int {
	last := -1
	for _, sign := range slices.Concat([]string{tracebackOpening}, lastWords, signalWords) {
		if sign != hydrasLastWords {
			last = max(last, lastWith(log, sign))
		}
	}
	if last < 0 {
		return 0
	}
	return 1 + bytes.Count(log[:last], []byte("\n"))
}

// lastWith returns where the last line starts that has a sign in it and tells of a crash, or -1.
func lastWith(log []byte, sign string) int {
	last := -1
	for from := 0; ; { // searching forwards is many times as fast
		at := bytes.Index(log[from:], []byte(sign))
		if at < 0 {
			return last
		}
		start := from + bytes.LastIndexByte(log[from:from+at], '\n') + 1
		raw, _, _ := bytes.Cut(log[start:], []byte("\n"))
		if line := strings.TrimSpace(words.Screen(string(raw))); OpensTraceback(line) || IsFatal(line) {
			last = start
		}
		from = start + len(raw)
	}
}
