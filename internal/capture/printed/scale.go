package printed

import (
	"cmp"
	"sync"

	"github.com/sweep/sweep/internal/objective"
)

// This file finds a series that is printed both as a share and in percent, which no unit converts.

// A scale holds the lines that show what scale a series is on.
type scale struct {
	// share has a value between 0 and 1, and percentage one above 1%.
	share, percentage string
	// beyondOne is set by a value above 1 without a sign. The series is then in percent, with or without it.
	beyondOne bool
}

func (s *scale) note(r *report) {
	switch {
	case r.percent && r.value > 1:
		s.percentage = r.line.text
	case !r.percent && r.value > 1:
		s.beyondOne = true
	case !r.percent && r.value > 0:
		s.share = r.line.text
	}
}

// Scales lets the readers of a sweep's runs compare the scales of their series. The zero value is ready.
type Scales struct {
	mutex sync.Mutex
	byKey map[string]scale
}

// join adds a run's scale, and returns what is known of all runs.
func (s *Scales) join(name string, own scale) scale {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byKey == nil {
		s.byKey = map[string]scale{}
	}
	all := s.byKey[objective.Key(name)]
	all.share = cmp.Or(own.share, all.share)
	all.percentage = cmp.Or(own.percentage, all.percentage)
	all.beyondOne = own.beyondOne || all.beyondOne
	if len(s.byKey) < maxWords {
		s.byKey[objective.Key(name)] = all
	}
	return all
}

func (c *curve) checkScale() {
	all := c.scale
	if shared := c.reader.options.Scales; shared != nil && c.measure {
		all = shared.join(c.name, c.scale)
	}
	if all.share != "" && all.percentage != "" && !all.beyondOne {
		c.setDoubt(c.name + " is printed both as a share and in percent: " + quote(all.share) + " and " +
			quote(all.percentage) + "; print it in one way, or set `pattern` to match one")
	}
}
