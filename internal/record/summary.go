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
	// Series is in the order in which they were first reported.
	Series    []Accumulator
	positions map[string]int // of those after the first maxSearched
}

// maxSearched is the number of series up to which a search is faster than making a map.
const maxSearched = 16

// Position returns the index of a series in Series, and adds it if it is new.
func (s *Summarizer) Position(name string) int {
	if position, found := s.positions[name]; found {
		return position
	}
	for position := range s.Series[:min(len(s.Series), maxSearched)] {
		if s.Series[position].name == name {
			return position
		}
	}
	position := len(s.Series)
	s.Series = append(s.Series, *NewAccumulator(name))
	if position == maxSearched {
		s.positions = map[string]int{}
	}
	if position >= maxSearched {
		s.positions[name] = position
	}
	return position
}

// Expect makes room for a first report of so many series, which is all that most runs have.
func (s *Summarizer) Expect(series int) {
	if s.Series == nil {
		s.Series = make([]Accumulator, 0, series)
	}
}

// Add counts in a report.
func (s *Summarizer) Add(report ...Series) {
	s.Expect(len(report))
	for _, series := range report {
		position := s.Position(series.Name)
		s.Series[position].Add(series)
	}
}

// Summary returns the stats of the series that have points.
func (s *Summarizer) Summary() Summary { return s.AppendSummary(make(Summary, 0, len(s.Series))) }

// AppendSummary is Summary for a caller that has the memory.
func (s *Summarizer) AppendSummary(summary Summary) Summary {
	for i := range s.Series {
		if s.Series[i].points > 0 {
			summary = append(summary, s.Series[i].Stats())
		}
	}
	return summary
}
