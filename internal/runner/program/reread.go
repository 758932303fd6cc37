package program

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/printed"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

func (r *Runner) reading() printed.Options {
	metrics := r.spec.Objectives.Metrics()
	goals := map[string]objective.Goal{}
	for _, o := range r.spec.Objectives {
		if o.Metric != "" {
			goals[o.Metric] = cmp.Or(goals[o.Metric], o.Goal)
		}
	}
	return printed.Options{Metric: metrics[0], Others: metrics[1:], Pattern: r.spec.Pattern, Goals: goals}
}

// Reread gives the runs that have ended the series which the file's present pattern and metric find in their output.
// It returns the number of runs that must run again instead, since their output is not there in full.
func (r *Runner) Reread(claim *database.Claim, files database.Files) (unreadable int, err error) {
	err = claim.Reread(func(run database.ReadRun) ([]record.Series, bool, error) {
		log, err := os.ReadFile(files.Log(run.UID))
		hasPrinted := slices.ContainsFunc(run.Series, isPrinted)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, false, err
		case !r.sources.output:
			return run.Series, true, nil
		case isCut(log), err != nil && hasPrinted:
			if run.PatternChanged {
				unreadable++
			}
			return run.Series, !run.PatternChanged, nil
		}
		reading := r.reading()
		return mergeWithExact(readLog(log, reading), run.Series, reading.Metrics()...), true, nil
	})
	return unreadable, err
}

func isPrinted(series record.Series) bool { return series.Source == record.Output }

// readLog returns the series that a run's output gives, over all its starts.
func readLog(log []byte, options printed.Options) []record.Series {
	var all record.Collector
	for output := range bytes.SplitSeq(log, []byte(restartMark)) {
		restart := record.NewRestart(all.Series())
		reader := printed.NewReader(options, func(series ...record.Series) { all.Add(restart.Join(series)...) })
		_, _ = reader.Stream().Write(output) // it never fails
		reader.Close()
		all.Add(restart.Rest()...)
	}
	return all.Series()
}

// mergeWithExact lets the stored series of other sources take precedence again.
func mergeWithExact(read, stored []record.Series, metrics ...string) []record.Series {
	var merged collectingSink
	merger := capture.NewMerger(&merged, metrics...)
	for _, series := range stored {
		if !isPrinted(series) && series.Source != "" {
			merger.Report(series)
		}
	}
	for _, series := range read {
		merger.Report(withStoredTimes(series, stored))
	}
	return merged.Series()
}

// withStoredTimes gives a series the times of a stored one with the same steps. The output itself has none.
func withStoredTimes(series record.Series, stored []record.Series) record.Series {
	for _, other := range stored {
		if other.Name == series.Name && slices.Equal(other.Steps, series.Steps) {
			series.Times = other.Times
		}
	}
	series.Times = series.TimesOrUnknown()
	return series
}

type collectingSink struct{ record.Collector }

func (s *collectingSink) Report(series ...record.Series)       { s.Add(series...) }
func (s *collectingSink) Note(param.Values, map[string]string) {}
