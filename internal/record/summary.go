package record

// A Summary holds the Stats of each series of a run, in the order in which they were first reported.
type Summary []Stats

// Find returns the stats of a series, and whether the run has it.
func (s Summary) Find(name string) (Stats, bool) {
	for i := range s {
		if s[i].Name == name {
			return s[i], true
		}
	}
	return Stats{Name: name, Last: noPoint, Min: noPoint, Max: noPoint}, false
}

// Names returns the names of the series.
func (s Summary) Names() []string {
	names := make([]string, len(s))
	for i := range s {
		names[i] = s[i].Name
	}
	return names
}

// Steps is the length of the longest series.
func (s Summary) Steps() int {
	steps := 0
	for i := range s {
		steps = max(steps, s[i].Points)
	}
	return steps
}

// A Summarizer works out a run's Summary as its series arrive. The zero value is ready.
type Summarizer struct {
	series []*Accumulator
	byName map[string]*Accumulator // once they are too many to search
}

// maxSearched is the number of series up to which a search is faster than making a map.
const maxSearched = 16

// Find returns nil for a series that was never reported.
func (s *Summarizer) Find(name string) *Accumulator {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, a := range s.series {
		if a.name == name {
			return a
		}
	}
	return nil
}

// Add counts in a series.
func (s *Summarizer) Add(series Series) {
	a := s.Find(series.Name)
	if a == nil {
		a = NewAccumulator(series.Name)
		s.append(a)
	}
	a.Add(series)
}

func (s *Summarizer) append(a *Accumulator) {
	s.series = append(s.series, a)
	if s.byName != nil {
		s.byName[a.name] = a
	} else if len(s.series) > maxSearched {
		s.byName = map[string]*Accumulator{}
		for _, each := range s.series {
			s.byName[each.name] = each
		}
	}
}

// Summary returns the stats of the series that have points.
func (s *Summarizer) Summary() Summary {
	summary := make(Summary, 0, len(s.series))
	for _, a := range s.series {
		if a.points > 0 {
			summary = append(summary, a.Stats())
		}
	}
	return summary
}
