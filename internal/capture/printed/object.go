package printed

import (
	"slices"
	"strings"
)

// splitKeys are the keys under which an object says which data or model its numbers are about.
var splitKeys = []string{
	"split", "mode", "phase", "stage", "set", "subset", "dataset", "data", "loader", "type", "event", "prefix",
	"model", "task", "metric",
}

func startsObject(text string) bool {
	c := byteAt(skipSpaces(text[1:]), 0)
	return c == '"' || c == '\''
}

// scanObject reads a JSON object or a Python dict. One scanner serves both, since a JSON decoder would refuse
// the latter's quotes and tensors, and the NaN that Python writes into either.
func (s *scanner) scanObject() {
	s.endPhrase()
	first := len(s.line.pairs)
	firstGap := len(s.line.gaps)
	outerSplit := s.line.split
	s.scanMembers("")
	// A key that names the split may come after the numbers.
	if s.line.split != outerSplit || outerSplit != "" {
		members := slices.Clone(s.line.pairs[first:])
		s.line.pairs = s.line.pairs[:first]
		for _, member := range members {
			s.addNamed(s.inSplit(s.vocabulary.lookUp(member.name)), member.value)
		}
		for i := firstGap; i < len(s.line.gaps); i++ {
			s.line.gaps[i] = s.inSplit(s.vocabulary.lookUp(s.line.gaps[i])).text
		}
	}
	for i := first; i < len(s.line.pairs); i++ {
		s.line.pairs[i].shape = s.shape
	}
	s.opening = false
}

// scanMembers reads from an opening brace to its closing one, or to where the text is no object any more.
func (s *scanner) scanMembers(prefix string) {
	s.rest = s.rest[1:]
	for {
		s.rest = skipSpaces(s.rest)
		length := quotedLength(s.rest)
		value, found := strings.CutPrefix(skipSpaces(s.rest[length:]), ":")
		if length == 0 || !found {
			break
		}
		key := s.rest[1 : length-1]
		s.rest = skipSpaces(value)
		s.scanMember(prefix, key)
		s.rest = s.rest[valueLength(s.rest):]
		if !strings.HasPrefix(s.rest, ",") {
			break
		}
		s.rest = s.rest[1:]
	}
	s.rest = strings.TrimPrefix(s.rest, "}")
}

// scanMember reads one value. It leaves to its caller to pass over any but a nested object.
func (s *scanner) scanMember(prefix, key string) {
	if key == "" || len(prefix)+len(key) > maxName {
		return
	}
	if strings.HasPrefix(s.rest, "{") && startsObject(s.rest) {
		s.scanMembers(prefix + key + "_")
		return
	}
	s.buffer = append(append(s.buffer[:0], prefix...), key...)
	name := s.vocabulary.lookUpBytes(s.buffer)
	value, length := wrappedNumberAt(s.rest)
	if name.namesRepeat() && length > 0 {
		s.line.repeat.keep(value)
	}
	quoted := quotedLength(s.rest)
	isCounter := name.role >= epochWord && name.role <= foldWord || name.lower == "rank" && name.role == rankWord
	if quoted > 0 && isCounter { // "3/10"
		counted, _ := progressAt(s.rest[1:])
		if counted.has {
			s.count(name, counted)
		}
		return
	}
	switch {
	case quoted > 0 && length != quoted-1:
		s.noteLabel(name, s.rest[1:quoted-1])
	case length > 0 && isCounter:
		s.count(name, progress{done: value, has: true})
	case length > 0:
		s.addNamed(name, value)
	case name.measure && isMissing(s.rest):
		s.line.gaps = append(s.line.gaps, name.text)
	}
}

// noteLabel takes a member such as "split": "val". Other labels give the line another shape.
func (s *scanner) noteLabel(key *word, label string) {
	if label == "" || len(label) > maxName || !slices.Contains(splitKeys, key.lower) {
		return
	}
	w := s.vocabulary.lookUp(label)
	if w.role == splitWord {
		s.line.split = w.split
		return
	}
	s.addToShape(w)
}

// quotedLength returns the length of the string that a text starts with, quotes included, or 0.
func quotedLength(text string) int {
	quote := byteAt(text, 0)
	if quote != '"' && quote != '\'' {
		return 0
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		}
	}
	return 0
}

// valueLength returns the length up to the comma or brace that ends a member.
func valueLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			length := quotedLength(text[i:])
			if length == 0 {
				return len(text)
			}
			i += length - 1
		case '[', '(', '{':
			depth++
		case ']', ')', '}':
			if depth == 0 {
				return i
			}
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}
