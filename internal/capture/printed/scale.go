package printed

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

func (c *curve) checkScale() {
	if s := c.scale; s.share != "" && s.percentage != "" && !s.beyondOne {
		c.setDoubt(c.name + " is printed both as a share and in percent: " + quote(s.share) + " and " +
			quote(s.percentage) + "; print it in one way, or set `pattern` to match one")
	}
}
