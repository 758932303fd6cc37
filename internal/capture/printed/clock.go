package printed

import "math"

// A clock turns the epochs or steps that a program prints into steps that never go back. All series share it.
type clock struct {
	// at is the latest count. Its phase is the number of times that the count has begun again.
	at      position
	started bool
	// used is set once a value has been given one of its positions.
	used bool
	// offset is what the earlier phases add to a count.
	offset int64
	// highest is the highest step so far.
	highest int64
	// fractional is set once a count such as 0.25 was seen. Each new count is then one step.
	fractional bool
	// restarts is set if the next count begins a new phase, whatever it is.
	restarts bool
}

// A position is a count on a clock. The zero position is that of a line that has no count.
type position struct {
	clock *clock
	phase int
	count float64
	step  int64
}

func (p position) sameCount(other position) bool {
	return p.clock != nil && p.clock == other.clock && p.phase == other.phase && p.count == other.count
}

// advance returns the position of a count.
func (c *clock) advance(count float64) position {
	whole := int64(math.Ceil(count))
	c.fractional = c.fractional || float64(whole) != count
	restarted := c.restarts && c.started
	if restarted {
		c.at.phase++
		c.offset = c.highest
		if whole <= 0 {
			c.offset += 1 - whole
		}
	}
	step := c.offset + whole
	if c.fractional && c.started {
		if count == c.at.count && !restarted {
			return c.at
		}
		step = max(step, c.highest+1)
	}
	if !c.started || step > c.highest {
		c.highest = step
	}
	c.at = position{clock: c, phase: c.at.phase, count: count, step: step}
	c.started = true
	c.restarts = false
	return c.at
}
