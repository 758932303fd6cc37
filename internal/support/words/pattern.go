package words

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled at its first use, and not at the start of every command.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
