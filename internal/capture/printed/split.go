package printed

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/words"
)

// This file finds the split of a value where that does not stand ahead of its name.

// skipSplit passes over the "(val)" of "Epoch(val) [3]", which then is the line's split.
func (s *scanner) skipSplit(text string) string {
	split := splitBehind(text)
	if split == "" {
		return text
	}
	s.line.split = split
	_, rest, _ := strings.Cut(text, ")")
	return rest
}

// splitBehind returns the split that a text starts with in parentheses, or "".
func splitBehind(text string) string {
	const longest = 12
	text, open := strings.CutPrefix(strings.TrimPrefix(text, " "), "(")
	if !open {
		return ""
	}
	inside, _, closed := strings.Cut(text[:min(len(text), longest)], ")")
	if !closed {
		return ""
	}
	return objective.SplitOfWord(inside)
}

var splitInWords = words.Pattern(`^%? on (?:the )?([A-Za-z]+)(?: set| data)?(?:$|[,;.)]| and | \|)`)

// splitAfterValue returns the split of "0.5 (val)" or "0.5 on the validation set", or "", and the text after it.
func splitAfterValue(text string) (split, rest string) {
	if split := splitBehind(text); split != "" {
		_, rest, _ = strings.Cut(text, ")")
		return split, rest
	}
	if !strings.HasPrefix(strings.TrimPrefix(text, "%"), " on ") {
		return "", text
	}
	match := splitInWords().FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	return objective.SplitOfWord(strings.ToLower(match[1])), text[len(match[0]):]
}

func endsInSplit(afterValue string) bool {
	split, _ := splitAfterValue(afterValue)
	return split != ""
}

// A block is a line such as "Validation:", which names the split of the lines below it that are indented further.
type block struct {
	split  string
	indent int
}

func indentOf(text string) int {
	return len(text) - len(skipSpaces(text))
}

// splitOf returns the split that a line inherits. The first line that is not indented ends the block.
func (b *block) splitOf(text string) string {
	if indentOf(text) <= b.indent {
		*b = block{}
	}
	return b.split
}

// note begins a block, if the line is the head of one.
func (b *block) note(l *line, text string) {
	isHead := len(l.pairs) == 0 && (strings.HasSuffix(l.text, ":") || strings.HasSuffix(l.text, ": {"))
	if isHead && l.split != b.split {
		*b = block{split: l.split, indent: indentOf(text)}
	}
}

// A section is a heading that holds nothing but a held-out split, such as "=== Test ===" or "Validating...".
// Nothing marks its end, so it lasts only while the lines below give new names, and no count or split of their own.
type section struct {
	split string
	names map[string]bool
	// batch is the count of the last line, while the lines are those of batches.
	batch progress
}

// applySection puts a line's values in the split of the section that it stands in.
func (r *Reader) applySection(l *line) {
	if l.redraw || l.drawn {
		return
	}
	if len(l.pairs) == 0 {
		r.section.note(l)
		return
	}
	if r.section.split == "" {
		return
	}
	s := &r.scanner
	endsSection := func(p pair) bool { return r.section.names[p.name] || s.vocabulary.lookUp(p.name).split != "" }
	isOtherPass := l.progress.has && !r.section.goesOnTo(l.progress)
	standsApart := l.numbered() || isOtherPass || l.split != "" || slices.ContainsFunc(l.pairs, endsSection)
	if standsApart || len(r.section.names) > maxMetrics {
		r.section = section{}
		return
	}
	l.split = r.section.split
	if l.progress.has {
		l.passSplit = l.split
	}
	r.section.batch = l.progress
	for i, p := range l.pairs {
		if !l.progress.has {
			r.section.names[p.name] = true
		}
		// Under another name, the sweep's metric would come to mean the training figure alone.
		if slices.Contains(s.vocabulary.metricKeys, objective.Key(p.name)) {
			l.pairs[i].shape = mix(p.shape, s.vocabulary.lookUp(l.split).hash)
		} else {
			l.pairs[i].name = s.inSplit(s.vocabulary.lookUp(p.name)).text
		}
	}
}

// goesOnTo reports whether a batch may be the next of the section's evaluation.
func (s *section) goesOnTo(batch progress) bool {
	isFirst := !s.batch.has && batch.done <= 1
	return len(s.names) == 0 && (isFirst || s.batch.has && batch.done > s.batch.done)
}

// note takes a line without values. A blank line or a rule changes nothing.
func (s *section) note(l *line) {
	switch {
	case objective.HeldOut(l.split) && l.prose == 0 && !l.progress.has && (endsInWord(l.text) || l.epoch.has):
		*s = section{split: l.split, names: map[string]bool{}}
	case l.split != "" || l.prose > 0 || l.numbered() || l.fold.has:
		*s = section{}
	}
}

// endsInWord tells a heading from a banner such as "Test: 10000".
func endsInWord(text string) bool {
	return strings.LastIndexFunc(text, unicode.IsLetter) > strings.LastIndexFunc(text, unicode.IsDigit)
}
