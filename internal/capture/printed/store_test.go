package printed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
)

// stored gathers reports as the database does.
type stored map[string]*record.Series

func (s stored) report(batch ...record.Series) {
	for _, series := range batch {
		kept := s[series.Name]
		if kept == nil || series.Replaces {
			kept = &record.Series{Name: series.Name}
			s[series.Name] = kept
		}
		kept.Provenance = series.Provenance
		for i, step := range series.Steps {
			n := len(kept.Steps)
			if n > 0 && step < kept.Steps[n-1] {
				panic(fmt.Sprintf("%s goes back from step %d to %d", series.Name, kept.Steps[n-1], step))
			}
			if n > 0 && step == kept.Steps[n-1] {
				kept.Values[n-1] = series.Values[i]
				continue
			}
			kept.Steps = append(kept.Steps, step)
			kept.Values = append(kept.Values, series.Values[i])
		}
		if series.Replaces && len(series.Steps) == 0 {
			delete(s, series.Name)
		}
	}
}

func (s stored) names() []string {
	return slices.Sorted(maps.Keys(s))
}

// describe writes a series as "loss[1:0.5 2:0.4]", followed by its folds, and by "?" if it is in doubt.
func describe(series *record.Series) string {
	if series == nil {
		return ""
	}
	var points []string
	for i, step := range series.Steps {
		points = append(points, fmt.Sprintf("%d:%v", step, series.Values[i]))
	}
	text := series.Name + "[" + strings.Join(points, " ") + "]"
	if series.Folds != nil {
		text += fmt.Sprint("folds", series.Folds)
	}
	if series.Doubt != "" {
		text += "?"
	}
	return text
}

func (s stored) String() string {
	var all []string
	for _, name := range s.names() {
		all = append(all, describe(s[name]))
	}
	return strings.Join(all, " ")
}

// read feeds an output to a reader in pieces of a size.
func read(output string, options Options, size int) stored {
	all := stored{}
	reader := NewReader(options, all.report)
	stream := reader.Stream()
	for piece := range slices.Chunk([]byte(output), size) {
		_, _ = stream.Write(piece)
	}
	reader.Close()
	return all
}
