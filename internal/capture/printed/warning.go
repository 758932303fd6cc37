package printed

import (
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// Python prints a warning as "path.py:12: UserWarning: message", the message's further lines, and then the line of
// code, indented by two. None of them holds metrics, though all may look like it: fit(x, y, val_loss=0).
// The code may be missing, so the lines below the first are held back until it shows whose they are.

// maxWarningLines is the most lines that a warning's message is taken to have.
const maxWarningLines = 100

var (
	warningHead = words.Pattern(`(\.py|\.pyx|>|sys):\d+: \w*Warning: `)
	indentedTwo = words.Pattern(`^(?:\[rank\d+\]: ?)?  (\S.*)`)
	// messagePart is an indented line that is no code: a traceback's frame, an item of a list, or a named number.
	messagePart = words.Pattern(`^(?:File "|[-*] |\d+[.)] |[\w ./@-]+[:=] ?[-\d.e]+%?$)`)
	// statement is an indented line that a program would hardly print: a call, an assignment, or one with a keyword.
	statement = words.Pattern(`^(?:[\w.]+\(|[\w.]+,$|[\w.,\[\] ]+ [-+*/]?= [A-Za-z_(\[]|` +
		`(?:return|import|from|for|while|with|if|yield|def|class|assert) |@\w)`)
)

// A warning is one that Python may still be printing.
type warning struct {
	open bool
	held []string
}

// withoutWarning returns what the program itself printed of a line, as far as that is known yet.
func (s *stream) withoutWarning(text string, redraw bool) string {
	if strings.Contains(text, "Warning: ") { // spares most lines the regular expression
		if head := warningHead().FindStringSubmatchIndex(text); head != nil {
			s.endWarning()
			s.warning.open = text[head[2]:head[3]] == ".py"
			return beforePath(text[:head[0]])
		}
	}
	if !s.warning.open {
		return text
	}
	indented := indentedTwo().FindStringSubmatch(text)
	mayBeCode := indented != nil && !messagePart().MatchString(indented[1])
	switch {
	case mayBeCode && (len(s.warning.held) == 0 || statement().MatchString(indented[1])):
		s.warning = warning{}
	case redraw || len(s.warning.held) == maxWarningLines || len(text) > maxRow:
		s.endWarning()
		return text
	default:
		s.warning.held = append(s.warning.held, text)
	}
	return ""
}

// endWarning reads the lines that were held back, since no code has followed them.
func (s *stream) endWarning() {
	held := s.warning.held
	s.warning = warning{}
	for _, text := range held {
		s.readText(text, false)
	}
}

// beforePath cuts the path off the end of a text. It may stand directly behind a line that was not yet ended.
func beforePath(text string) string {
	lastWord := strings.LastIndexByte(text, ' ') + 1
	if slash := strings.IndexAny(text[lastWord:], "/<"); slash >= 0 {
		return text[:lastWord+slash]
	}
	return text[:lastWord]
}
