package printed

import (
	"bytes"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// wrapIndent is the least indentation of a line that goes on from a wrapped progress bar.
const wrapIndent = 24

// A stream cuts a program's standard output or error into lines. A carriage return ends a line too.
type stream struct {
	reader   *Reader
	text     []byte // of the unfinished line
	overlong bool
	// returned is set if a carriage return follows the text. The next byte tells a redraw from a CR LF.
	returned bool
	// drawing is set while the text overwrites an earlier state of a home-made progress bar.
	drawing bool
	// afterBar is set if the last line was the state of a progress bar.
	afterBar bool
	// dangling is the end of the last line, if that was a name whose value is wrapped onto the next.
	dangling string

	warning   warning
	traceback traceback
	crash     *streamCrash
}

// Write reports the points of the lines that the bytes complete.
func (s *stream) Write(data []byte) (int, error) {
	s.reader.mutex.Lock()
	defer s.reader.mutex.Unlock()
	// Python writes a warning at once, so the lines that the other stream holds back are none of it.
	if other := s.reader.current; other != nil && other != s {
		other.endWarning()
	}
	s.reader.current = s
	for line := range bytes.Lines(data) {
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		s.addRedraws(line)
		if ended {
			s.endLine(false)
		}
	}
	s.takeFinishedBar()
	s.reader.flush()
	return len(data), nil
}

func (s *stream) addRedraws(text []byte) {
	for len(text) > 0 {
		part, rest, found := bytes.Cut(text, []byte("\r"))
		if s.returned && len(part) > 0 {
			s.endLine(true)
		}
		room := maxLine - len(s.text)
		s.overlong = s.overlong || len(part) > room
		s.text = append(s.text, part[:min(len(part), room)]...)
		s.returned = s.returned || found
		text = rest
	}
}

// takeFinishedBar reads a tqdm bar without waiting for the line to end, which is when tqdm next draws.
// The bar thereby keeps its place among the lines of the other stream, as it does in the log.
func (s *stream) takeFinishedBar() {
	if len(s.text) > maxBar || !bytes.Contains(s.text, []byte("]")) {
		return
	}
	rest := s.readBars(withoutStyles(string(s.text)))
	s.text = append(s.text[:0], rest...)
}

// readBars reads the tqdm bars that a line starts with, and returns what another stream printed behind them.
func (s *stream) readBars(text string) string {
	for {
		bar, found := findBar(text)
		if !found {
			return text
		}
		s.endWarning()
		s.reader.readLine(rawLine{text: text[:bar.end], bar: &bar, redraw: true})
		s.drawing = false
		s.afterBar = true
		text = text[bar.end:]
	}
}

func (s *stream) endLine(overwritten bool) {
	if s.overlong { // the cut may have gone through a number
		s.text = s.text[:bytes.LastIndexByte(s.text, ' ')+1]
	}
	text := s.readBars(withoutStyles(string(s.text)))
	redraw := overwritten || s.drawing
	text = s.withoutWarning(text, redraw)
	blank := strings.TrimSpace(text) == ""
	s.readText(text, redraw)
	barEnded := !overwritten && (s.drawing || s.afterBar && blank)
	if barEnded {
		s.reader.endedBars++
	}
	s.drawing = overwritten && !blank
	s.afterBar = s.afterBar && blank && overwritten
	s.text = s.text[:0]
	s.overlong = false
	s.returned = false
}

func (s *stream) readText(text string, redraw bool) {
	if strings.TrimSpace(text) == "" || s.watchForCrash(text) {
		return
	}
	for part := range separateCopies(s.unwrap(text)) {
		s.reader.readLine(rawLine{text: part, redraw: redraw})
	}
}

// unwrap puts a value back behind its name, where a narrow column has wrapped it onto the next line.
func (s *stream) unwrap(text string) string {
	trimmed := strings.Trim(text, " ")
	if s.dangling != "" && len(text)-len(strings.TrimLeft(text, " ")) >= wrapIndent {
		text = s.dangling + " " + trimmed
	}
	s.dangling = ""
	if strings.HasSuffix(trimmed, ":") {
		s.dangling = trimmed[strings.LastIndexByte(trimmed, ' ')+1:]
	}
	return text
}

// separateCopies yields the lines of parallel copies of a program that have run into each other.
// A second line shows by the first one's opening, directly behind a number.
func separateCopies(text string) func(yield func(string) bool) {
	const shortest, longest = 4, 40
	return func(yield func(string) bool) {
		length := 0
		for length < min(len(text), longest) && !isDigit(text[length]) {
			length++
		}
		opening := text[:length]
		start := 0
		for at := length; length >= shortest && opening[0] != ' '; at += length {
			found := strings.Index(text[at:], opening)
			if found < 0 {
				break
			}
			at += found
			if !isDigit(text[at-1]) && text[at-1] != '%' {
				continue
			}
			if !yield(text[start:at]) {
				return
			}
			start = at
		}
		yield(text[start:])
	}
}

func withoutStyles(text string) string {
	if strings.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return words.Styles().ReplaceAllString(text, "")
}
