package printed

import (
	"strings"
	"unicode/utf8"

	"github.com/sweep/sweep/internal/support/words"
)

// longestPhrase is the most words that can qualify a name.
const longestPhrase = 12

// A scanner reads the names, numbers and counters of one line of free text, in one pass.
type scanner struct {
	vocabulary *vocabulary
	// pathSplits holds the split under which each name with a slash was first printed.
	pathSplits map[string]string
	line       line

	rest string
	// phrase holds the words that may qualify the next name.
	phrase []*word
	// shape is a hash of the prose so far.
	shape uint64
	// opening is set until the line's message has begun, after any prefix of a logger.
	opening bool
	// index is a count that opens the line without a word, as in "[10]".
	index progress
	// calls is the number of open parentheses since a word such as "Namespace(".
	calls int
	// subject is the measure that numbers with only a split are about, as in "loss: train=0.5 val=0.6".
	subject *word
	// awaiting is set once a measure has been named without a value, until the next value.
	awaiting bool
	// figure describes the value that is being added.
	figure figure
	buffer []byte
}

// reset begins a new line.
func (s *scanner) reset(raw rawLine) {
	s.line = line{text: shorten(raw.text), redraw: raw.redraw, pairs: s.line.pairs[:0]}
	s.phrase = s.phrase[:0]
	s.shape = 0
	s.opening = true
	s.index = progress{}
	s.calls = 0
	s.subject = nil
	s.awaiting = false
}

// scan adds what a text says to the line.
func (s *scanner) scan(text string) {
	s.rest = text
	for s.rest != "" {
		c := s.rest[0]
		switch {
		case c == ' ':
			s.rest = s.rest[1:]
			if strings.HasPrefix(s.rest, " ") && !strings.HasPrefix(s.rest, " (") && !s.awaitsNumber() {
				s.endPhrase()
			}
		case isDigit(c):
			s.scanNumber()
		case c == '{' && startsObject(s.rest):
			s.scanObject()
		case c == '[':
			s.scanBracket()
		case letterLength(s.rest) > 0 || strings.HasPrefix(s.rest, "@["):
			s.scanWord()
		default:
			s.scanPunctuation()
		}
	}
	s.endPhrase()
}

// awaitsNumber reports whether the spaces ahead may only pad a number within a name, as in "accuracy for  50 labels".
func (s *scanner) awaitsNumber() bool {
	const widestPadding = 8
	n := len(s.phrase)
	ahead := s.rest[:min(len(s.rest), widestPadding)]
	return n > 0 && s.phrase[n-1].role == fillerWord && digitsAt(skipSpaces(ahead)) > 0
}

func (s *scanner) scanPunctuation() {
	const longestAside = 12
	r, length := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[length:]
	switch {
	case r == '(' && s.calls > 0:
		s.calls++
	case r == ')' && s.calls > 0:
		s.calls--
	case r == '━' || r == '█':
		s.line.drawn = true
	case r == '(':
		// One word in parentheses is part of the phrase, as in "Precision (AP) @[".
		inside, after, closed := strings.Cut(s.rest[:min(len(s.rest), longestAside)], ")")
		if closed && strings.HasPrefix(after, " @") {
			s.rest = s.rest[len(inside)+1:]
			return
		}
	}
	s.endPhrase()
}

func (s *scanner) scanWord() {
	length := tokenLength(s.rest)
	token := strings.TrimRight(s.rest[:length], ".-/")
	s.rest = strings.TrimPrefix(s.rest[max(len(token), 1):], "'s")
	if strings.HasPrefix(s.rest, ".:") { // "Acc.: 0.9"
		s.rest = s.rest[1:]
	}
	if len(token) > maxName {
		s.endPhrase()
		return
	}
	w := s.vocabulary.lookUp(token)
	s.line.mayBeHeader = s.line.mayBeHeader || w.headsColumn()
	if w.role == levelWord && len(s.line.pairs) == 0 && !s.followsSplit(w) {
		s.endPrefix()
		return
	}
	s.scanQualifier(w)
	if s.scanCounter(w) || s.scanValue(w) {
		s.opening = false
		return
	}
	if strings.HasPrefix(s.rest, "(") && w.role == plainWord && !w.measure && s.calls == 0 {
		s.calls = 1
		s.rest = s.rest[1:]
	}
	if w.measure && strings.HasPrefix(s.rest, ":") {
		s.subject = w
	}
	s.awaiting = s.awaiting || w.measure
	s.addToPhrase(w)
	s.scanLabel()
}

var qualifier = words.Pattern(`^( \(([A-Za-z]+(?: [A-Za-z]+)?)\)) *[:= ] *-?\d+\.\d`)

// scanQualifier adds the words of "f1 (micro avg) 0.9" to the name of the measure ahead of them.
func (s *scanner) scanQualifier(w *word) {
	if !w.measure || !strings.HasPrefix(s.rest, " (") {
		return
	}
	match := qualifier().FindStringSubmatch(s.rest)
	if match == nil {
		return
	}
	for _, text := range strings.Fields(match[2]) {
		s.addToPhrase(s.vocabulary.lookUp(text))
	}
	s.rest = s.rest[len(match[1]):]
}

// scanLabel reads the rest of "optimizer=adam", which is no part of the name that follows.
func (s *scanner) scanLabel() {
	if len(s.rest) < 2 || s.rest[0] != '=' || !isLetter(s.rest[1]) {
		return
	}
	s.line.labels++
	length := min(tokenLength(s.rest[1:]), maxName)
	s.addToPhrase(s.vocabulary.lookUp(s.rest[1 : 1+length]))
	s.rest = s.rest[1+length:]
	s.endPhrase()
}

// followsSplit tells the "eval info:" of a message from a logger's "eval INFO".
func (s *scanner) followsSplit(w *word) bool {
	n := len(s.phrase)
	return n > 0 && s.phrase[n-1].role == splitWord && w.text == w.lower
}

// endPrefix forgets the name of the logger and the like, which come before the level.
func (s *scanner) endPrefix() {
	s.phrase = s.phrase[:0]
	s.shape = 0
	s.opening = true
	s.line.prose = 0
	s.line.title = title{}
	s.line.split = ""
}

func (s *scanner) addToPhrase(w *word) {
	if len(s.phrase) == longestPhrase {
		s.endPhrase()
	}
	if w.role == splitWord {
		s.line.split = w.split
	}
	s.phrase = append(s.phrase, w)
	s.opening = false
}

// endPhrase takes the words that turned out to qualify no name as prose.
func (s *scanner) endPhrase() {
	var training, finished bool
	for _, w := range s.phrase {
		training = training || w.lower == "training"
		finished = finished || w.role == finishWord
		s.line.mentionsBest = s.line.mentionsBest || w.role == bestWord
		if w.role == splitWord || w.role == startWord {
			continue
		}
		s.line.prose++
		s.line.title.add(w)
		s.addToShape(w)
	}
	s.line.endsTraining = s.line.endsTraining || training && finished
	s.phrase = s.phrase[:0]
}

func (s *scanner) addToShape(w *word) {
	s.shape = mix(s.shape, w.hash)
}
