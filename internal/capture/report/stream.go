package report

import (
	"bytes"
	"slices"
)

// A Stream is a program's standard output or error.
type Stream struct {
	reader   *Reader
	text     []byte // since the last line end or carriage return
	overlong bool
	scratch  []pair

	// A progress bar draws itself again and again on one line.
	parts   int
	redraws [][]pair
	at      numbering // of the last redraw
}

// Stream returns a new writer for one stream.
func (r *Reader) Stream() *Stream {
	r.streams = append(r.streams, &Stream{reader: r})
	return r.streams[len(r.streams)-1]
}

// Write reports the points of the lines that the text completes.
func (s *Stream) Write(text []byte) (int, error) {
	s.reader.mutex.Lock()
	defer s.reader.mutex.Unlock()
	for line := range bytes.Lines(text) {
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		for {
			part, rest, found := bytes.Cut(line, []byte("\r"))
			s.overlong = s.overlong || len(s.text)+len(part) > maxLine
			if s.text, line = append(s.text, part[:min(len(part), maxLine-len(s.text))]...), rest; !found {
				break
			}
			s.endPart()
		}
		if ended {
			s.endLine()
		}
	}
	s.reader.flush()
	return len(text), nil
}

func (s *Stream) parse() ([]pair, numbering) {
	if s.overlong { // the cut may have gone through a number
		s.text = s.text[:bytes.LastIndexByte(s.text, ' ')+1]
	}
	pairs, at := s.reader.parse(s.scratch[:0], string(s.text))
	s.text, s.scratch, s.overlong = s.text[:0], pairs, false
	return pairs, at
}

func (s *Stream) endPart() {
	s.parts++
	erased := len(s.text) > 0 && len(bytes.TrimSpace(s.text)) == 0
	pairs, at := s.parse()
	if erased || len(pairs) > 0 && at != s.at {
		s.endBar()
	}
	n := len(s.redraws)
	if len(pairs) == 0 || n > 0 && slices.Equal(pairs, s.redraws[n-1]) {
		return
	}
	if n == maxRedraws || n > 0 && at.has {
		s.redraws = s.redraws[:n-1]
	}
	s.redraws, s.at = append(s.redraws, slices.Clone(pairs)), at
}

func (s *Stream) endBar() {
	if n := len(s.redraws); n > 0 && (s.at.has || s.parts == 1) { // one part is a line that ends in CR LF
		s.reader.add(s.redraws[n-1], s.at, false)
	} else if n > 0 {
		s.reader.addBar(s.redraws)
	}
	s.redraws = nil
}

func (s *Stream) endLine() {
	if s.parts == 0 {
		pairs, at := s.parse()
		s.reader.add(pairs, at, false)
		return
	}
	// After a bar has been erased, as tqdm.write does, the rest is an ordinary line.
	if len(s.text) > 0 && s.parts > 1 && s.redraws == nil && !bytes.Contains(s.text, []byte("|")) {
		s.parts = 0
	}
	if len(s.text) > 0 {
		s.endPart()
	}
	s.endBar()
	s.parts = 0
}
