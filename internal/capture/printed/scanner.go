package printed

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	calls  int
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
}

// scan adds what a text says to the line.
func (s *scanner) scan(text string) {
	s.rest = text
	for s.rest != "" {
		c := s.rest[0]
		switch {
		case c == ' ':
			s.rest = s.rest[1:]
			if strings.HasPrefix(s.rest, " ") && !strings.HasPrefix(s.rest, " (") {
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
	if len(token) > maxName {
		s.endPhrase()
		return
	}
	w := s.vocabulary.lookUp(token)
	if w.role == levelWord && len(s.line.pairs) == 0 {
		s.endPrefix()
		return
	}
	if s.scanCounter(w) || s.scanValue(w) {
		s.opening = false
		return
	}
	if strings.HasPrefix(s.rest, "(") && w.role == plainWord && !w.measure && s.calls == 0 {
		s.calls = 1
		s.rest = s.rest[1:]
	}
	s.addToPhrase(w)
}

// endPrefix forgets the name of the logger and the like, which come before the level.
func (s *scanner) endPrefix() {
	s.phrase = s.phrase[:0]
	s.shape = 0
	s.opening = true
	s.line.prose = 0
	s.line.split = ""
}

func (s *scanner) addToPhrase(w *word) {
	const longestPhrase = 12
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
		s.addToShape(w)
	}
	s.line.endsTraining = s.line.endsTraining || training && finished
	s.phrase = s.phrase[:0]
}

func (s *scanner) addToShape(w *word) {
	s.shape = mix(s.shape, w.hash)
}

// letterLength returns the length of the letter that a text starts with, or 0.
func letterLength(text string) int {
	if text[0] < utf8.RuneSelf {
		if isLetter(text[0]) {
			return 1
		}
		return 0
	}
	r, length := utf8.DecodeRuneInString(text)
	if !unicode.IsLetter(r) {
		return 0
	}
	return length
}

// tokenLength returns the length of the name that a text starts with, such as coco/bbox_mAP or mAP@0.5:0.95.
func tokenLength(text string) int {
	end := 0
	for end < len(text) {
		c := text[end]
		length := 1
		switch {
		case isLetter(c) || isDigit(c) || c == '/' || c == '.' || c == '@':
		case c == '-' && byteAt(text, end+1) != '>':
		case c == ':':
			length = rangeLength(text, end)
		case c == '[' || c == '(' || c == ' ':
			length = asideLength(text, end)
		default:
			length = letterLength(text[end:])
		}
		if length == 0 {
			break
		}
		end += length
	}
	return end
}

// rangeLength returns the length of the ":0.95" of a name such as mAP@0.5:0.95, or 0 where the colon ends the name.
func rangeLength(text string, colon int) int {
	if !isDigit(byteAt(text, colon-1)) {
		return 0
	}
	end := colon + 1
	for isDigit(byteAt(text, end)) || byteAt(text, end) == '.' {
		end++
	}
	after := skipSpaces(text[end:])
	separated := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=")
	spaced := isDigit(byteAt(after, 0)) && strings.Contains(text[max(0, colon-5):colon], "@")
	if end > colon+1 && (separated || spaced) {
		return end - colon
	}
	return 0
}

// asideLength returns the length of brackets that belong to a name, as in mAP@[IoU=0.5] and "loss (val):", or 0.
func asideLength(text string, start int) int {
	const longest = 64
	open := start
	if text[start] == ' ' {
		open++
	}
	if c := byteAt(text, open); c != '(' && c != '[' {
		return 0
	}
	length := bracketLength(text[open:min(len(text), open+longest)])
	if length == 0 || byteAt(text, start-1) == '@' {
		return length
	}
	inside := text[open+1 : open+length-1]
	after := skipSpaces(text[open+length:])
	separated := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=")
	isCount := digitsAt(inside) > 0 && !strings.Contains(inside, ".")
	if !separated || isCount || strings.ContainsAny(inside, " =") {
		return 0
	}
	return open + length - start
}
