package printed

import (
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// Python prints a warning as "path.py:12: UserWarning: message", and below that the line of code, indented by two.
// Neither holds metrics, though both may look like it: fit(x, y, val_loss=0).

var (
	warningHead = words.Pattern(`\.py:\d+: \w*Warning: `)
	quotedCode  = words.Pattern(`^(?:\[rank\d+\]: ?)?  \S`)
)

// withoutWarning returns what the program itself printed of a line.
func (s *stream) withoutWarning(text string) string {
	isCode := s.afterWarning && quotedCode().MatchString(text)
	s.afterWarning = false
	if isCode {
		return ""
	}
	if !strings.Contains(text, "Warning: ") { // spares most lines the regular expression
		return text
	}
	head := warningHead().FindStringIndex(text)
	if head == nil {
		return text
	}
	s.afterWarning = true
	return beforePath(text[:head[0]])
}

// beforePath cuts the path off the end of a text. It may stand directly behind a line that was not yet ended.
func beforePath(text string) string {
	lastWord := strings.LastIndexByte(text, ' ') + 1
	if slash := strings.IndexByte(text[lastWord:], '/'); slash >= 0 {
		return text[:lastWord+slash]
	}
	return text[:lastWord]
}
