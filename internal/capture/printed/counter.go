package printed

import (
	"math"
	"strings"
)

// scanCounter reads the number behind a word such as "epoch", and reports whether there was one.
func (s *scanner) scanCounter(w *word) bool {
	if s.countsFolds(w) {
		w = s.vocabulary.lookUp("fold")
	}
	s.noteRepeat(w)
	s.noteVariant(w)
	if w.role == plainWord {
		return s.scanJoinedCounter(w)
	}
	if w.role > splitWord || s.calls > 0 {
		return false
	}
	rest := s.skipSplit(s.rest)
	rest = strings.TrimLeft(rest, " \t:=[#'\"")
	counted, length := progressAt(rest)
	after := rest[length:]
	if length == 0 || strings.HasPrefix(after, "%") {
		return false
	}
	// "Train: 3 [50/600]" gives an epoch, but "train: 0.5" a value.
	if w.role == splitWord && (counted.total > 0 || digitsAt(rest) < length || !strings.HasPrefix(after, " [")) {
		return false
	}
	isRank := len(s.line.pairs) == 0 && digitsAt(rest) > 0 && counted.done == math.Trunc(counted.done)
	isDevice := isRank && strings.HasPrefix(after, "]")
	if w.role == rankWord && !isRank || w.role == deviceWord && !isDevice {
		return false
	}
	s.rest = after
	if s.qualifiesCounter() {
		s.count(w, counted)
	}
	return true
}

// qualifiesCounter ends the phrase before a counter, and reports whether the counter is the line's own.
// That of "val_loss=0.3, best epoch 2" is not.
func (s *scanner) qualifiesCounter() bool {
	// A measure keeps waiting for its value in "Loss after epoch 3: 0.5".
	n := len(s.phrase)
	if n >= 2 && s.phrase[n-1].role == fillerWord && s.phrase[n-2].measure {
		name := s.phrase[n-2]
		s.phrase = s.phrase[:n-2]
		s.scanValue(name)
	}
	s.endPhrase()
	return !s.line.mentionsBest || len(s.line.pairs) == 0
}

// scanJoinedCounter reads a counter that is one token with its word, as in "[rank1]" and "fold_2".
func (s *scanner) scanJoinedCounter(w *word) bool {
	if !isDigit(w.lower[len(w.lower)-1]) || len(s.line.pairs) > 0 {
		return false
	}
	stem := strings.TrimRight(w.lower, "0123456789")
	counter := s.vocabulary.lookUp(strings.TrimRight(stem, "_-"))
	// Outside brackets, "rank1: 0.9" is a score.
	isRank := (counter.role == rankWord || counter.role == deviceWord) && strings.HasPrefix(s.rest, "]")
	if !isRank && counter.role != foldWord && counter.lower != "epoch" {
		return false
	}
	counted, _ := progressAt(w.lower[len(stem):])
	s.endPhrase()
	s.count(counter, counted)
	return true
}

func (s *scanner) count(w *word, counted progress) {
	switch w.role {
	case splitWord:
		s.line.split = w.split
		s.line.epoch.keep(counted.done)
	case epochWord:
		s.line.epoch.keep(counted.done)
	case stepWord:
		s.line.step.keep(counted.done)
		s.line.stepSplit = s.line.split
	case foldWord:
		s.line.fold.keep(counted.done)
		s.addToShape(w)
	case rankWord, deviceWord:
		s.line.rank.keep(counted.done)
	default:
		s.line.setProgress(counted)
	}
}

// scanBracket reads counts in square brackets: "[10]", "[32/256]" and "[3, 2000]".
func (s *scanner) scanBracket() {
	s.endPhrase()
	s.rest = skipSpaces(s.rest[1:])
	counted, length := progressAt(s.rest)
	if length == 0 || !isDigit(s.rest[0]) || len(s.line.pairs) > 0 && counted.total == 0 {
		return
	}
	after := s.rest[length:]
	switch {
	case counted.total > 0 && strings.HasPrefix(after, "][") && !s.line.epoch.has:
		s.line.epoch.keep(counted.done)
	case counted.total > 0:
		s.line.setProgress(counted)
	case digitsAt(s.rest) < length || !s.opening:
		return
	case strings.HasPrefix(after, `] "`): // how R prints any text
		return
	case strings.HasPrefix(after, "]"):
		s.index = counted
	case strings.HasPrefix(after, ","):
		batch, batchLength := progressAt(skipSpaces(after[1:]))
		after = skipSpaces(after[1:])[batchLength:]
		if !strings.HasPrefix(after, "]") {
			return
		}
		s.line.epoch.keep(counted.done)
		s.line.progress = batch
	default:
		return
	}
	s.rest = after
}

// scanNumber reads a number that follows no name.
func (s *scanner) scanNumber() {
	counted, length := progressAt(s.rest)
	whole := length > 0 && digitsAt(s.rest) == length
	after := s.rest[length:]
	n := len(s.phrase)
	switch {
	case s.scanOrdinalFold():
		return
	case counted.total > 0 && counted.done <= counted.total && !strings.HasPrefix(after, "/"):
		if !s.line.progress.has && len(s.line.pairs) == 0 {
			s.line.setProgress(counted)
		}
	case whole && s.opening && strings.HasPrefix(after, ":\t"):
		s.index = counted
	case whole && n > 0 && s.phrase[n-1].role == indexedWord:
		number := s.rest[:length]
		s.rest = after
		if !s.scanValue(s.vocabulary.lookUp(number)) {
			s.addToPhrase(s.vocabulary.lookUp(number))
		}
		return
	case whole && n > 0 && s.phrase[n-1].role == fillerWord: // "on the 10000 test images"
		s.noteNumberInName(counted.done, after)
		s.rest = after
		return
	case length > 0 && !whole && s.subject != nil && endsInSplit(after):
		s.rest = after
		s.endPhrase()
		s.addPair(s.subject, counted.done)
		return
	case length > 0 && !whole && s.opening && s.scanNameBehind(counted.done, after):
		return
	case length == 0: // a date, a time or a figure with a unit
		for length < len(s.rest) && (isDigit(s.rest[length]) || strings.IndexByte(":./-", s.rest[length]) >= 0) {
			length++
		}
		after = s.rest[length:]
		for after != "" && (isLetter(after[0]) || isDigit(after[0]) || after[0] == '/') {
			after = after[1:]
		}
	}
	s.rest = after
	s.endPhrase()
}

// scanNameBehind reads the name of "0.98 accuracy".
func (s *scanner) scanNameBehind(value float64, after string) bool {
	rest, spaced := strings.CutPrefix(strings.TrimPrefix(after, "%"), " ")
	length := tokenLength(rest)
	if !spaced || length == 0 || length > maxName || !isLetter(rest[0]) {
		return false
	}
	w := s.vocabulary.lookUp(strings.TrimRight(rest[:length], "."))
	following, separator := cutSeparator(rest[length:])
	_, valueLength := wrappedNumberAt(skipSpaces(following))
	if !w.measure || separator != 0 || valueLength > 0 {
		return false
	}
	s.rest = rest[length:]
	s.addPair(w, value)
	return true
}
