package program

import (
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
)

// spellings are the endings with which a placeholder asks for another spelling of its value, as in {amp:python}.
var spellings = map[string]func(value any) string{
	":python": scalar.Python,
	":repr":   scalar.Repr,
	":json":   scalar.JSON,
}

// readPlaceholder returns the name between the braces, and how its value is to be written.
func (in *Invocation) readPlaceholder(placeholder string) (name string, spell func(value any) string) {
	inner := placeholder[1 : len(placeholder)-1]
	for ending, spelling := range spellings {
		if name, ok := strings.CutSuffix(inner, ending); ok && in.values[inner] == nil {
			return name, spelling
		}
	}
	return inner, scalar.Text
}
