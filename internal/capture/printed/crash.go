package printed

import (
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/crashes"
	"github.com/sweep/sweep/internal/support/words"
)

// This file finds a crash in the output, since `python train.py | tee log` exits with 0 whatever Python does.

// A Crash is a sign in the output that a process has failed.
type Crash struct {
	Line string
	// Fatal is set unless the program has reported again, and so may have got over it.
	Fatal bool
}

// A streamCrash is the last Crash of one stream, and what the run had reported by then.
type streamCrash struct {
	Crash
	time     time.Time
	measures int
}

// A traceback is one that Python is printing.
type traceback struct {
	open   bool
	frames int
	// uncaught is set if the first frame is the outermost of its process. A caught error's begins where it was caught.
	uncaught bool
}

var (
	rankPrefix     = words.Pattern(`^\[rank\d+\]: ?`)
	outermostFrame = words.Pattern(`, in (?:<module>|_run_module_as_main|_bootstrap)$`)
	errorLine      = words.Pattern(`^[\w.]*(?:Error|Exception)(?:: |$)`)
)

// IsError reports whether a line is that of a Python error, which ends a traceback.
func IsError(line string) bool { return errorLine().MatchString(line) }

// watchForCrash reports whether a line is part of a traceback, whose source code and message hold no metrics.
func (s *stream) watchForCrash(text string) bool {
	if strings.HasPrefix(text, "[rank") {
		text = rankPrefix().ReplaceAllString(text, "")
	}
	t := &s.traceback
	switch {
	case crashes.OpensTraceback(text):
		*t = traceback{open: true}
		return false // it may stand behind a bar
	case t.open && strings.HasPrefix(text, "  "):
		if t.frames == 0 {
			t.uncaught = outermostFrame().MatchString(text)
		}
		t.frames++
		return true
	case t.open:
		t.open = false
		if t.uncaught {
			s.noteCrash(text)
		}
		return t.frames > 0 && IsError(text)
	case crashes.IsFatal(text):
		s.noteCrash(text)
	}
	return false
}

func (s *stream) noteCrash(text string) {
	s.crash = &streamCrash{
		Crash:    Crash{Line: tidy(shorten(text)), Fatal: true},
		time:     time.Now(),
		measures: s.reader.measures,
	}
}

// outlive is called for each report of a measure on this stream, with the ordinal of its curve.
// Only a series that goes on, or the first of all, shows a second try: a new one may be from a later command.
func (s *stream) outlive(ordinal int) {
	// A filter such as tee may pass on the last reports after the other stream has told of the crash.
	const longestDelay = 2 * time.Second
	for _, other := range s.reader.streams {
		c := other.crash
		if c == nil || c.measures > 0 && ordinal > c.measures {
			continue
		}
		if other == s {
			s.crash = nil
		} else if time.Since(c.time) > longestDelay {
			c.Fatal = false
		}
	}
}

// Crash returns the crash that the output shows, if any. It is called after Close.
func (r *Reader) Crash() Crash {
	var found Crash
	for _, s := range r.streams {
		if s.crash != nil && !found.Fatal {
			found = s.crash.Crash
		}
	}
	return found
}
