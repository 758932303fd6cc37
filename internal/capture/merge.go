package capture

import (
	"slices"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// A Merger is the Sink that all of a run's sources report to. It gives each series one source: when a better one turns
// up, that replaces the whole series. And it repeats series such as train_loss and eval_loss as loss and val_loss.
type Merger struct {
	next    Sink
	metrics []string

	mutex   sync.Mutex
	byName  map[string]*quantity
	byKey   map[string]*quantity
	aliases []*alias
}

// A quantity is what names that say the same, such as val_acc and Accuracy/val, all measure.
type quantity struct {
	source record.Source
	names  []string // under which that source reports it
}

// An alias is a series that repeats another. No worse source may use its name, even while it repeats none.
type alias struct {
	name   string
	of     string // "" if that series has gone, or if it is tied
	source record.Source
	words  int  // in the name of that series
	tied   bool // several series would do equally
}

// NewMerger returns a merger that passes the result on. An exact source's series that has another spelling of one of
// the metrics is repeated under the metric's name, so that it is the same in all runs, whichever source reports first.
func NewMerger(next Sink, metrics ...string) *Merger {
	return &Merger{next: next, metrics: metrics, byName: map[string]*quantity{}, byKey: map[string]*quantity{}}
}

// Note passes parameters and tags on.
func (m *Merger) Note(params param.Values, tags map[string]string) { m.next.Note(params, tags) }

// Report passes on the series that no better source has. Points without a time get the present one.
func (m *Merger) Report(all ...record.Series) {
	now := record.UnixSeconds(time.Now())
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var merged []record.Series
	for _, series := range all {
		if series.Times == nil {
			series.Times = slices.Repeat([]float64{now}, len(series.Steps))
		}
		merged = m.add(merged, series)
	}
	if len(merged) > 0 {
		m.next.Report(merged...)
	}
}

func withdrawal(name string) record.Series { return record.Series{Name: name, Replaces: true} }

func isWithdrawal(series record.Series) bool { return series.Replaces && len(series.Steps) == 0 }

func (m *Merger) quantityOf(series record.Series) *quantity {
	if q := m.byName[series.Name]; q != nil {
		return q
	}
	key := objective.Quantity(series.Name)
	if m.byKey[key] == nil {
		m.byKey[key] = &quantity{source: series.Source}
	}
	m.byName[series.Name] = m.byKey[key]
	return m.byKey[key]
}

func (q *quantity) forget(name string) {
	q.names = slices.DeleteFunc(q.names, func(other string) bool { return other == name })
}

func (m *Merger) add(merged []record.Series, series record.Series) []record.Series {
	if a := m.aliasNamed(series.Name); a != nil && a.source.Outranks(series.Source) {
		return merged
	}
	q := m.quantityOf(series)
	switch {
	case q.source.Outranks(series.Source):
		return merged
	case series.Source.Outranks(q.source) && len(series.Steps) == 0:
		return merged
	case series.Source.Outranks(q.source):
		for _, name := range slices.Clone(q.names) {
			merged = m.pass(merged, q, withdrawal(name))
		}
		q.source = series.Source
	}
	return m.pass(merged, q, series)
}

// pass appends a series, and what follows from it for the aliases.
func (m *Merger) pass(merged []record.Series, q *quantity, series record.Series) []record.Series {
	if !slices.Contains(q.names, series.Name) {
		return m.passNew(merged, q, series)
	}
	if isWithdrawal(series) {
		q.forget(series.Name)
	}
	merged = append(merged, series)
	for _, a := range m.aliases {
		if a.of != series.Name {
			continue
		}
		if isWithdrawal(series) {
			a.of = ""
		}
		merged = append(merged, renamed(series, a.name))
	}
	return merged
}

func (m *Merger) passNew(merged []record.Series, q *quantity, series record.Series) []record.Series {
	if len(series.Steps) == 0 {
		return merged
	}
	q.names = append(q.names, series.Name)
	if a := m.aliasNamed(series.Name); a != nil { // the program uses that name itself after all
		m.aliases = slices.DeleteFunc(m.aliases, func(other *alias) bool { return other == a })
		series.Replaces = true
	}
	merged = append(merged, series)
	for _, name := range m.aliasNames(series) {
		merged = m.offerAlias(merged, name, series)
	}
	return merged
}

func (m *Merger) aliasNamed(name string) *alias {
	for _, a := range m.aliases {
		if a.name == name {
			return a
		}
	}
	return nil
}

// aliasNames returns the names under which a series could be repeated.
func (m *Merger) aliasNames(series record.Series) []string {
	var names []string
	if name := objective.Alias(series.Name); name != "" {
		names = append(names, name)
	}
	for _, metric := range m.metrics {
		isOther := metric != "" && metric != series.Name && !slices.Contains(names, metric)
		if isOther && series.Source != record.Output && objective.Quantity(metric) == objective.Quantity(series.Name) {
			names = append(names, metric)
		}
	}
	return names
}

// offerAlias lets a new series be repeated under a name, if nothing has a better claim to that. The best claim is
// from the best source. Within one source it is the name itself, and then the spelling with the fewest words.
func (m *Merger) offerAlias(merged []record.Series, name string, series record.Series) []record.Series {
	offer := alias{name: name, of: series.Name, source: series.Source, words: len(objective.Words(series.Name))}
	repeat := renamed(series, name)
	if q := m.byName[name]; q != nil && slices.Contains(q.names, name) {
		if !series.Source.Outranks(q.source) {
			return merged
		}
		q.forget(name)
		repeat.Replaces = true
	}
	a := m.aliasNamed(name)
	switch {
	case a == nil:
		m.aliases = append(m.aliases, &offer)
	case a.source.Outranks(series.Source):
		return merged
	case series.Source.Outranks(a.source), a.of == "" && !a.tied, offer.words < a.words:
		*a = offer
		repeat.Replaces = true
	case offer.words == a.words:
		a.of = ""
		a.tied = true
		return append(merged, withdrawal(name))
	default:
		return merged
	}
	return append(merged, repeat)
}

func renamed(series record.Series, name string) record.Series {
	series.Name = name
	return series
}
