package curves

import (
	"regexp"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A Role is a number by which one of a library's runs says which of several it is.
type Role struct {
	key   func() *regexp.Regexp
	title func() *regexp.Regexp
}

// Fold is that of a cross-validation, and Rank that of one among parallel copies of a program.
var (
	Fold = Role{
		key:   words.Pattern(`(?i)(^|[./]|(cv|val|test|current)_)fold(_?(idx|index|id|no|num|number))?$`),
		title: words.Pattern(`(?i)(?:^|[^a-z])k?fold[-_ =#:]*(\d+)`),
	}
	Rank = Role{
		key:   words.Pattern(`(?i)^(global_|local_)?rank$`),
		title: words.Pattern(`(?i)(?:^|[^a-z])rank[-_ =#:]*(\d+)`),
	}
)

// Of returns the number from a run's title, or else from its parameters, or else "".
func (r Role) Of(title string, params param.Values) string {
	if match := r.title().FindStringSubmatch(title); match != nil {
		return match[1]
	}
	for _, name := range params.Names() {
		if r.IsKey(name) {
			return scalar.Text(params[name])
		}
	}
	return ""
}

// IsKey reports whether a parameter or metric of that name holds the number.
func (r Role) IsKey(name string) bool { return r.key().MatchString(name) }
