package printed

import (
	"math"
	"slices"
	"strings"
)

// scanValue reads the number behind a word, and reports whether there was one.
func (s *scanner) scanValue(w *word) bool {
	rest, separator := cutSeparator(s.rest)
	tight := separator == ':' && !strings.HasPrefix(rest, " ")
	rest = skipSpaces(rest)
	value, length := wrappedNumberAt(rest)
	if length == 0 {
		return false
	}
	after := rest[length:]
	measure := w.measure || slices.ContainsFunc(s.phrase, func(w *word) bool { return w.measure })
	whole := digitsAt(rest) == length
	switch {
	case strings.HasPrefix(after, "%|"): // a progress bar
		return false
	case strings.HasPrefix(after, "/") && !(measure && whole):
		return false
	case tight && whole && !measure: // cuda:0, train.py:12
		return false
	case separator == 0 && !s.standsForValue(w, whole, after):
		return false
	}
	value, s.rest = s.refine(value, after)
	isBanner := whole && separator == ':' && len(s.phrase) > 0 && !s.line.numbered()
	if !measure && (s.calls > 0 || isBanner) && !s.isMetricPhrase(w) {
		s.addToPhrase(w)
		s.endPhrase()
		return true
	}
	s.addPair(w, value)
	return true
}

func (s *scanner) isMetricPhrase(last *word) bool {
	name := s.nameOf(last)
	return name != nil && name.measure
}

// cutSeparator removes the "=" or ":" that a text starts with, and returns which it was, or 0.
func cutSeparator(text string) (rest string, separator byte) {
	rest = text
	if c := byteAt(rest, 0); c == '\'' || c == '"' {
		rest = rest[1:]
	}
	rest = skipSpaces(rest)
	if c := byteAt(rest, 0); c == '=' || c == ':' {
		return rest[1:], c
	}
	return text, 0
}

// standsForValue decides whether a number that follows a word after nothing but space is its value.
func (s *scanner) standsForValue(w *word, whole bool, after string) bool {
	if c := byteAt(s.rest, 0); c != ' ' && c != '\t' {
		return false
	}
	next := byteAt(skipSpaces(after), 0)
	if whole && next != 0 && next != '|' && next != ',' && next != '%' { // "the loss 3 times"
		return false
	}
	if w.lower == "is" || w.lower == "was" || w.lower == "of" {
		return slices.ContainsFunc(s.phrase, func(w *word) bool { return w.measure })
	}
	if w.role != plainWord && w.role != splitWord {
		return false
	}
	return w.measure || s.line.numbered() && !whole
}

// refine returns the figure that counts where a value goes on: the share in "493/1000", the new value in
// "0.9 -> 0.2", and the running mean in a batch's "1.90 (0.60)".
func (s *scanner) refine(value float64, after string) (float64, string) {
	rest := skipSpaces(strings.TrimPrefix(after, "%"))
	switch byteAt(rest, 0) {
	case '/':
		return share(value, rest[1:])
	case '(':
		inside := skipSpaces(rest[1:])
		mean, length := numberAt(inside)
		closed := strings.HasPrefix(strings.TrimPrefix(inside[length:], "%"), ")")
		inPass := s.line.progress.has || s.line.step.has && s.line.epoch.has
		if length > 0 && closed && inPass {
			return mean, inside[length:]
		}
	case '-', '=', "→"[0]:
		for _, arrow := range []string{"->", "-->", "=>", "→"} {
			target, found := strings.CutPrefix(rest, arrow)
			target = skipSpaces(target)
			if latest, length := numberAt(target); found && length > 0 {
				return latest, target[length:]
			}
		}
	}
	return value, after
}

// share divides a count by the total that a text starts with. It is in percent if a percentage follows.
func share(part float64, text string) (float64, string) {
	text = skipSpaces(text)
	total, length := numberAt(text)
	if length == 0 || total < part {
		return part, text
	}
	after := text[length:]
	inside := strings.TrimLeft(after, " (=")
	_, length = numberAt(inside)
	if length > 0 && byteAt(inside, length) == '%' {
		return 100 * part / total, inside[length:]
	}
	return part / total, after
}

// addPair names a value by the phrase that ends in a word.
func (s *scanner) addPair(last *word, value float64) {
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
	s.line.pairs = append(s.line.pairs, pair{
		name: name.text, value: value, shape: s.shape, recalled: s.line.mentionsBest, setting: name.setting,
	})
}

// nameOf joins the words that qualify a number, with "best" and the split first.
// It returns nil if they name nothing, or say that the number is no new measurement.
func (s *scanner) nameOf(last *word) *word {
	if len(s.phrase) == 0 && last.role == plainWord {
		return s.inSplit(last)
	}
	var kept []*word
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
			ownSplit = ownSplit || w.split != ""
		}
	}
	if len(kept) == 1 && !best && split == s.line.split {
		return s.inSplit(kept[0])
	}
	if ownSplit && split != "cv" && !slices.ContainsFunc(s.phrase, func(w *word) bool { return w.role == splitWord }) {
		split = ""
	}
	return s.join(best, split, kept, last)
}

func (s *scanner) join(best bool, split string, kept []*word, last *word) *word {
	if len(kept) == 0 {
		if last.role != splitWord && last.role != bestWord {
			return nil
		}
		if !best {
			return last
		}
	}
	s.buffer = s.buffer[:0]
	if best {
		s.buffer = append(s.buffer, "best_"...)
	}
	if split != "" {
		s.buffer = append(append(s.buffer, split...), '_')
	}
	for _, w := range kept {
		s.buffer = append(append(s.buffer, strings.ReplaceAll(w.lower, " ", "")...), '_')
	}
	return s.vocabulary.lookUpBytes(s.buffer[:len(s.buffer)-1])
}

// inSplit joins the line's split to a name, unless the name has one, is about no data, or has had it on this line.
func (s *scanner) inSplit(w *word) *word {
	const recent = 16
	if s.line.split == "" || w.split != "" || w.lower == "lr" || strings.HasPrefix(w.lower, "best") {
		return w
	}
	if s.claimsPath(w) {
		return w
	}
	name := s.join(false, s.line.split, []*word{w}, w)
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
