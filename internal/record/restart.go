package record

import "slices"

// A Restart joins the series of a run's new start to those of the earlier ones. A program that resumes from a
// checkpoint reports only the later steps, so each series keeps its earlier points up to the first new one.
type Restart struct {
	earlier  []Series
	reported map[string]bool
	resumed  bool // some series has kept points
}

// NewRestart takes the series that the run has so far.
func NewRestart(earlier []Series) *Restart {
	return &Restart{earlier: earlier, reported: map[string]bool{}}
}

// Join returns the reports that have the same effect on the stored run as these have on a new one.
func (r *Restart) Join(all []Series) []Series {
	joined := slices.Clone(all)
	for i, series := range all {
		if r.reported[series.Name] && !series.Replaces {
			continue
		}
		r.reported[series.Name] = true
		kept := r.before(series)
		r.resumed = r.resumed || len(kept.Steps) > 0
		joined[i] = kept.Append(series)
		joined[i].Replaces = true
	}
	return joined
}

// before returns the earlier points that lie ahead of a series' first. Another source may count its steps differently.
func (r *Restart) before(series Series) Series {
	for _, earlier := range r.earlier {
		if earlier.Name == series.Name && earlier.Source == series.Source && len(series.Steps) > 0 {
			return earlier.UpTo(series.Steps[0] - 1)
		}
	}
	return Series{}
}

// Rest returns the reports that settle the series which the new start left out. They stay if it resumed, or had nothing
// left to do. If it began from the beginning, they go.
func (r *Restart) Rest() []Series {
	keep := r.resumed || len(r.reported) == 0
	var rest []Series
	for _, series := range r.earlier {
		if r.reported[series.Name] {
			continue
		}
		if !keep {
			series = Series{Name: series.Name}
		}
		series.Replaces = true
		rest = append(rest, series)
	}
	return rest
}
