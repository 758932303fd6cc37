package analysis

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/cores"
	"github.com/sweep/sweep/internal/support/scalar"
)

// This file spreads the JSON of configs over columns. That is most of the work of a ranking, so it uses every core
// and parses little. It guesses that each field is the one that came there last time, else looks its text up among
// those seen before, and only then parses it.

// spread returns a column for each name in the configs.
func spread(configs []database.Config) map[string]*column {
	const timeForEach = 100 * time.Nanosecond
	all := &sharedColumns{configs: len(configs), byName: map[string]*column{}}
	cores.Share(len(configs), timeForEach, func(from, to int) {
		s := spreader{shared: all, fillers: map[string]*filler{}, seen: map[string]field{}}
		for i := from; i < to; i++ {
			s.read(i, configs[i].Params)
		}
		for name, f := range s.fillers {
			final := all.finalCodes(name, f.literals)
			for i := from; i < to; i++ {
				f.codes[i] = final[f.codes[i]]
			}
		}
	})
	return all.byName
}

// sharedColumns are the columns while several goroutines fill them, each its own stretch of configs.
type sharedColumns struct {
	configs int
	mutex   sync.Mutex
	byName  map[string]*column
}

func (s *sharedColumns) codes(name string) []int32 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byName[name] == nil {
		s.byName[name] = newColumn(name, s.configs)
	}
	return s.byName[name].codes
}

// finalCodes adds one filler's literals to their column, and returns the column's code for each.
func (s *sharedColumns) finalCodes(name string, literals []string) []int32 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.byName[name]
	c.literals = slices.Grow(c.literals, len(literals))
	final := make([]int32, len(literals))
	for code := absent + 1; code < len(literals); code++ {
		final[code] = c.codeOf(literals[code])
	}
	return final
}

// A spreader reads one stretch of configs.
type spreader struct {
	shared  *sharedColumns
	first   field              // of the config before
	fillers map[string]*filler // by name
	seen    map[string]field   // by text
}

// A filler writes one stretch of a column, at first in codes of its own.
type filler struct {
	name     string
	codes    []int32
	literals []string
	next     field // what followed this parameter last time
}

func (f *filler) hasMany() bool { return len(f.literals) > mostKnown }

// A field is one name and value in the JSON of configs.
type field struct {
	text   string // with the comma or brace after it
	code   int32
	filler *filler
}

func (s *spreader) read(config int, object string) {
	guess := &s.first
	for from := len("{"); from < len(object); {
		right := guess.filler != nil && strings.HasPrefix(object[from:], guess.text)
		if !right && !s.recall(guess, object[from:]) && !s.parse(guess, object[from-1:]) {
			return
		}
		guess.filler.codes[config] = guess.code
		from += len(guess.text)
		guess = &guess.filler.next
	}
}

// recall replaces a guess by the field that the text starts with, if that was seen before.
func (s *spreader) recall(guess *field, text string) bool {
	if guess.filler != nil && guess.filler.hasMany() {
		return false
	}
	// A comma within a value cuts the text short, so that it is not found.
	if comma := strings.IndexByte(text, ','); comma >= 0 {
		text = text[:comma+1]
	}
	seen, ok := s.seen[text]
	if ok {
		*guess = seen
	}
	return ok
}

// parse replaces a guess by the field after the brace or comma that the text starts with, if there is one.
func (s *spreader) parse(guess *field, text string) bool {
	name, literal, length := scalar.FirstField(text)
	if length == 0 {
		return false
	}
	f := guess.filler
	if f == nil || f.name != name {
		f = s.filler(name)
	}
	*guess = field{text: text[1 : length+1], code: int32(len(f.literals)), filler: f}
	if len(f.literals) == cap(f.literals) {
		f.literals = slices.Grow(f.literals, 3*len(f.literals)) // append alone would copy them many times over
	}
	f.literals = append(f.literals, literal)
	if !f.hasMany() {
		s.seen[guess.text] = *guess
	}
	return true
}

func (s *spreader) filler(name string) *filler {
	f := s.fillers[name]
	if f == nil {
		f = &filler{name: name, codes: s.shared.codes(name), literals: []string{absent: ""}}
		s.fillers[name] = f
	}
	return f
}
