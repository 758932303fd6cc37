package printed

import (
	"math"
	"slices"
	"strings"
)

// addPair names a value by the phrase that ends in a word.
func (s *scanner) addPair(last *word, value float64) {
	if split, rest := splitAfterValue(s.rest); split != "" {
		s.line.split = split
		s.rest = rest
		s.subject = last
	}
	if n := len(s.phrase); n > 0 && last.role == splitWord && s.phrase[n-1].measure {
		s.subject = s.phrase[n-1]
	}
	name := s.nameOf(last)
	s.phrase = s.phrase[:0]
	if name != nil {
		s.addNamed(name, value)
	}
}

func (s *scanner) addNamed(name *word, value float64) {
	// v_num is the number of Lightning's log folder, and a best value of infinity is one that is yet to be set.
	if name.text == "v_num" || math.IsInf(value, 0) && strings.HasPrefix(name.lower, "best") {
		return
	}
	// Hugging Face's Trainer sums up its training with this name.
	s.line.endsTraining = s.line.endsTraining || name.text == "train_runtime"
	s.noteLeadingVariant(name, value)
	s.line.pairs = append(s.line.pairs, pair{
		name: name.text, value: value, shape: s.shape, recalled: s.line.mentionsBest, setting: name.setting,
		figure: s.figure,
	})
}

// nameOf joins the words that qualify a number, with "best" and the split first.
// It returns nil if they name nothing, or say that the number is no new measurement.
func (s *scanner) nameOf(last *word) *word {
	if len(s.phrase) == 0 && last.role == plainWord {
		return s.inSplit(last)
	}
	var room [longestPhrase + 1]*word
	kept := room[:0]
	var best, ownSplit bool
	split := s.line.split
	for _, w := range append(s.phrase, last) {
		switch w.role {
		case remarkWord:
			return nil
		case bestWord:
			best = true
		case splitWord:
			split = w.split
		case fillerWord, finishWord:
		default:
			kept = append(kept, w)
			ownSplit = ownSplit || w.split != "" && w.split != "cv"
		}
	}
	switch {
	case len(kept) == 0 && last.role == splitWord && s.subject != nil:
		kept = append(kept, s.subject)
	case len(kept) == 0 && !best:
		return last
	case len(kept) == 1 && !best && split == s.line.split:
		return s.inSplit(kept[0])
	case ownSplit:
		split = ""
	}
	return s.join(best, split, kept...)
}

func (s *scanner) join(best bool, split string, kept ...*word) *word {
	s.buffer = s.buffer[:0]
	if best {
		s.buffer = append(s.buffer, "best_"...)
	}
	if split != "" {
		s.buffer = append(append(s.buffer, split...), '_')
	}
	for _, w := range kept {
		s.buffer = append(append(s.buffer, w.joined...), '_')
	}
	return s.vocabulary.lookUpBytes(s.buffer[:len(s.buffer)-1])
}

// inSplit joins the line's split to a name, unless the name has one, is about no data, or has had it on this line.
func (s *scanner) inSplit(w *word) *word {
	const recent = 16
	if s.line.split == "" || w.split != "" || w.lower == "lr" || w.lower == "learning_rate" ||
		strings.HasPrefix(w.lower, "best") {
		return w
	}
	if s.claimsPath(w) {
		return w
	}
	name := s.join(false, s.line.split, w)
	earlier := s.line.pairs[max(0, len(s.line.pairs)-recent):]
	if slices.ContainsFunc(earlier, func(p pair) bool { return p.name == name.text }) {
		return w
	}
	return name
}

// claimsPath reports whether a name such as coco/bbox_mAP stays as it is printed: under the first split that gives it.
func (s *scanner) claimsPath(w *word) bool {
	if !strings.Contains(w.text, "/") {
		return false
	}
	if s.pathSplits[w.text] == "" && len(s.pathSplits) < maxMetrics {
		s.pathSplits[w.text] = s.line.split
	}
	return s.pathSplits[w.text] == s.line.split
}
