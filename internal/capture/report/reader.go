// Package report reads metrics from what a program prints.
package report

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/sweep"
)

// Bounds on what one run's output can take of memory.
const (
	maxLine    = 1 << 20
	maxMetrics = 1000
	maxName    = 250
	maxRedraws = 10_000
)

// A Reader turns a run's streams into series. It is safe for concurrent use.
type Reader struct {
	metric  string
	pattern *regexp.Regexp
	report  func(...sweep.Series)

	mutex     sync.Mutex
	streams   []*Stream
	metrics   map[string]*metric
	batch     []sweep.Series
	standsFor map[string]string // the name that feeds loss, and val_loss

	heading    numbering // from a line that holds just "Epoch 3/10"
	fractional bool      // epochs such as 0.25 cannot be steps
	bars       int
	firstBar   [][]pair // its redraws are the curve if no other bar follows
}

type metric struct {
	last     int64
	numbered bool // by the program
	muted    bool
	place    int // in the batch, from 1
}

// A numbering is the step of a line, if it has one.
type numbering struct {
	step int64
	has  bool
}

// NewReader returns a reader that passes its points to report. The sweep's metric and the pattern may be empty.
func NewReader(sweepMetric string, pattern *regexp.Regexp, report func(...sweep.Series)) *Reader {
	return &Reader{metric: sweepMetric, pattern: pattern, report: report, metrics: map[string]*metric{}, standsFor: map[string]string{}}
}

// Mute ignores a metric from now on, because the program also logs it in a more exact way.
func (r *Reader) Mute(name string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if m := r.find(name); m != nil {
		m.muted = true
	}
}

func (r *Reader) find(name string) *metric {
	if r.metrics[name] == nil && len(name) <= maxName && (len(r.metrics) < maxMetrics || r.spell(name) == r.metric || name == "loss" || name == "val_loss") {
		r.metrics[strings.Clone(name)] = &metric{}
	}
	return r.metrics[name]
}

// spell lets "Loss" count as loss.
func (r *Reader) spell(name string) string {
	for _, known := range [...]string{r.metric, "loss", "val_loss"} {
		if strings.EqualFold(name, known) {
			return known
		}
	}
	return name
}

// parse returns a line's metrics and its step.
func (r *Reader) parse(pairs []pair, line string) ([]pair, numbering) {
	if strings.IndexByte(line, '\x1b') >= 0 {
		line = words.Styles().ReplaceAllString(line, "")
	}
	isJSON := false
	if r.pattern != nil {
		pairs = pairsOfPattern(pairs, line, r.pattern, cmp.Or(r.metric, "val_loss"))
	} else if brace := strings.Index(line, `{"`); brace >= 0 {
		pairs, isJSON = pairsOfJSON(pairs, line[brace:])
	}
	if r.pattern == nil && !isJSON {
		pairs = pairsOf(pairs, line)
	}
	var epoch, step numbering
	pairs = slices.DeleteFunc(pairs, func(p pair) bool {
		if !isCounter(p.name) {
			return false
		}
		n := numbering{int64(p.value), p.value == math.Trunc(p.value) && math.Abs(p.value) < 1<<62}
		if len(p.name) == len("step") {
			step = cmp.Or(step, n)
		} else {
			epoch, r.fractional = cmp.Or(epoch, n), r.fractional || !n.has
		}
		return true
	})
	switch {
	case epoch.has && !r.fractional:
		if len(pairs) == 0 && heading().MatchString(line) {
			r.heading = epoch
		}
		return pairs, epoch
	case step.has:
		return pairs, step
	}
	return pairs, r.heading
}

var heading = words.Pattern(`(?i)(^|:)\W*epoch\W+\d+(\s*(/|of)\s*\d+)?\W*$`)

// withAliases repeats train_loss as loss, and valid_loss and the like as val_loss. The first spelling seen keeps that role.
func (r *Reader) withAliases(pairs []pair) []pair {
	for _, p := range pairs {
		if name := r.spell(p.name); name == "loss" || name == "val_loss" {
			r.standsFor[name] = name
		}
	}
	for _, p := range pairs {
		if usual := aliases[strings.ToLower(p.name)]; usual != "" {
			if r.standsFor[usual] = cmp.Or(r.standsFor[usual], strings.Clone(p.name)); r.standsFor[usual] == p.name {
				pairs = append(slices.Clip(pairs), pair{usual, p.value})
			}
		}
	}
	return pairs
}

// add puts points in the batch. Without a step, each follows its metric's last.
// A progress bar's running figures give way to a metric that the program numbers itself.
func (r *Reader) add(pairs []pair, at numbering, fromBar bool) {
	for _, p := range r.withAliases(pairs) {
		name := r.spell(p.name)
		m := r.find(name)
		if m == nil || m.muted || fromBar && !at.has && m.numbered {
			continue
		}
		if m.last++; at.has {
			m.last, m.numbered = at.step, true
		}
		if m.place == 0 {
			r.batch = append(r.batch, sweep.Series{Name: strings.Clone(name)})
			m.place = len(r.batch)
		}
		series := &r.batch[m.place-1]
		if n := len(series.Steps); n > 0 && series.Steps[n-1] == m.last {
			series.Values[n-1] = p.value
		} else {
			series.Steps, series.Values = append(series.Steps, m.last), append(series.Values, p.value)
		}
	}
}

// addBar takes a finished progress bar without a step. Of one bar an epoch only the last state counts.
func (r *Reader) addBar(redraws [][]pair) {
	if r.bars++; r.bars == 1 {
		r.firstBar = redraws
		return
	}
	if r.firstBar != nil {
		r.add(r.firstBar[len(r.firstBar)-1], numbering{}, true)
		r.firstBar = nil
	}
	r.add(redraws[len(redraws)-1], numbering{}, true)
}

func (r *Reader) flush() {
	if len(r.batch) == 0 {
		return
	}
	for _, series := range r.batch {
		r.metrics[series.Name].place = 0
	}
	r.report(r.batch...)
	r.batch = nil
}

// Close reads what the streams left unfinished.
func (r *Reader) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, s := range r.streams {
		s.endLine()
	}
	printed := map[string]bool{}
	for name, m := range r.metrics {
		printed[name] = m.last != 0
	}
	for _, pairs := range r.firstBar {
		r.add(slices.DeleteFunc(pairs, func(p pair) bool { return printed[r.spell(p.name)] }), numbering{}, true)
	}
	r.flush()
}
