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
	next Sink

	mutex   sync.Mutex
	byName  map[string]*quantity
	byKey   map[string]*quantity
	aliases map[string]*alias
}

// A quantity is what names with the same words, such as eval_loss and eval/loss, all measure.
type quantity struct {
	source record.Source
	names  []string // under which that source reports it
}

// An alias is the series loss or val_loss, where it repeats another.
type alias struct {
	of     string // "" if several series would do equally, so that none is repeated
	source record.Source
}

// NewMerger returns a merger that passes the result on.
func NewMerger(next Sink) *Merger {
	return &Merger{
		next:    next,
		byName:  map[string]*quantity{},
		byKey:   map[string]*quantity{},
		aliases: map[string]*alias{},
	}
}

func isBetter(a, b record.Source) bool {
	return slices.Index(record.Sources, a) > slices.Index(record.Sources, b)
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
	key := objective.Key(series.Name)
	if m.byKey[key] == nil {
		m.byKey[key] = &quantity{source: series.Source}
	}
	m.byName[series.Name] = m.byKey[key]
	return m.byKey[key]
}

func (m *Merger) add(merged []record.Series, series record.Series) []record.Series {
	q := m.quantityOf(series)
	switch {
	case isBetter(q.source, series.Source):
		return merged
	case isBetter(series.Source, q.source) && len(series.Steps) == 0:
		return merged
	case isBetter(series.Source, q.source):
		for _, name := range slices.Clone(q.names) {
			merged = m.pass(merged, q, withdrawal(name))
		}
		q.source = series.Source
	}
	return m.pass(merged, q, series)
}

// pass appends a series, and what follows from it for the aliases.
func (m *Merger) pass(merged []record.Series, q *quantity, series record.Series) []record.Series {
	isNew := !slices.Contains(q.names, series.Name)
	switch {
	case isNew && len(series.Steps) == 0:
		return merged
	case isNew:
		q.names = append(q.names, series.Name)
	case isWithdrawal(series):
		q.names = slices.DeleteFunc(q.names, func(name string) bool { return name == series.Name })
	}
	if m.aliases[series.Name] != nil { // the program uses that name itself after all
		delete(m.aliases, series.Name)
		series.Replaces = true
	}
	merged = append(merged, series)
	if isNew {
		return m.offerAlias(merged, series)
	}
	for name, a := range m.aliases {
		if a.of != series.Name {
			continue
		}
		if isWithdrawal(series) {
			delete(m.aliases, name)
		}
		merged = append(merged, renamed(series, name))
	}
	return merged
}

// offerAlias lets a new series be repeated as loss or val_loss, if nothing has a better claim to that name.
func (m *Merger) offerAlias(merged []record.Series, series record.Series) []record.Series {
	name := objective.Alias(series.Name)
	if q := m.byName[name]; name == "" || q != nil && slices.Contains(q.names, name) {
		return merged
	}
	switch a := m.aliases[name]; {
	case a == nil || isBetter(series.Source, a.source):
		m.aliases[name] = &alias{of: series.Name, source: series.Source}
		series.Replaces = a != nil
		return append(merged, renamed(series, name))
	case series.Source == a.source:
		a.of = ""
		return append(merged, withdrawal(name))
	}
	return merged
}

func renamed(series record.Series, name string) record.Series {
	series.Name = name
	return series
}
