package record

import "slices"

// A Collector gathers reports into whole series, in memory. Steps must not go back. The zero value is ready.
type Collector struct {
	all    []Series
	places map[string]int
}

// Add takes in reports.
func (c *Collector) Add(reports ...Series) {
	for _, report := range reports {
		series := c.find(report.Name)
		if report.Replaces {
			*series = Series{Name: report.Name}
		}
		series.Provenance = report.Provenance
		times := report.TimesOrUnknown()
		for i, step := range report.Steps {
			n := len(series.Steps)
			if n > 0 && series.Steps[n-1] == step {
				n--
			}
			series.Steps = append(series.Steps[:n], step)
			series.Values = append(series.Values[:n], report.Values[i])
			series.Times = append(series.Times[:n], times[i])
		}
	}
}

func (c *Collector) find(name string) *Series {
	place, known := c.places[name]
	if !known {
		if c.places == nil {
			c.places = map[string]int{}
		}
		place = len(c.all)
		c.places[name] = place
		c.all = append(c.all, Series{Name: name})
	}
	return &c.all[place]
}

// Series returns those that have points, in the order in which they were first reported.
func (c *Collector) Series() []Series {
	return slices.DeleteFunc(slices.Clone(c.all), func(s Series) bool { return len(s.Steps) == 0 })
}
