// Package printed reads metrics from what a program prints.
//
// A stream cuts bytes into lines, a scanner finds each line's names, numbers and counters, the Reader gives the line
// its place in the run, and a curve for each name decides what a number means for its series.
package printed

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// Bounds on what one run's output can take of memory.
const (
	maxLine    = 1 << 20
	maxMetrics = 1000
	maxName    = 250
	maxWords   = 10_000
	maxRedraws = 10_000
	maxFolds   = 10_000
)

// Options holds the keys of the sweep file that bear on reading. All may be empty.
type Options struct {
	Metric  string
	Others  []string // further metrics that the sweep needs
	Pattern *regexp.Regexp
	Goals   map[string]objective.Goal // by metric
}

// Metrics returns Metric and the Others.
func (o Options) Metrics() []string { return append([]string{o.Metric}, o.Others...) }

// A Reader turns the output of one start of a program into series.
type Reader struct {
	options Options
	report  func(...record.Series)

	mutex   sync.Mutex
	streams []*stream
	current *stream // the one that is being read
	scanner scanner
	tables  tables
	run     run

	curves []*curve
	// measures counts those of them that a sweep could rank by.
	measures int
	// byName finds a curve by a spelling of its name, and byKey by the name's words.
	byName, byKey map[string]*curve
	// earlyGaps holds the keys of names that were reported without a number before they had one.
	earlyGaps map[string]bool
	// changed holds the curves that have something to report, and waiting those that may hold a value back.
	changed, waiting []*curve
	// ofLine holds the curve of each value on the current line, or nil.
	ofLine []*curve

	// endedBars counts the progress bars that have ended with a new line.
	endedBars int
	block     block
	section   section
	lone      loneNumber
}

// NewReader returns a reader that passes its points to report, one call at a time.
func NewReader(options Options, report func(...record.Series)) *Reader {
	return &Reader{
		options:   options,
		report:    report,
		scanner:   scanner{vocabulary: newVocabulary(options.Metrics()), pathSplits: map[string]string{}},
		byName:    map[string]*curve{},
		byKey:     map[string]*curve{},
		earlyGaps: map[string]bool{},
	}
}

// Stream returns a writer for one of the program's streams. Different streams may be written to at the same time.
func (r *Reader) Stream() io.Writer {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := &stream{reader: r}
	r.streams = append(r.streams, s)
	return s
}

// Close reports what was held back because more output might have changed it.
func (r *Reader) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, s := range r.streams {
		r.current = s
		s.endLine(false)
		s.endWarning()
	}
	for _, c := range r.curves {
		c.finish()
	}
	r.addLoneNumber()
	r.flush()
}

func (r *Reader) readLine(raw rawLine) {
	// wandb's own lines repeat what was logged, rounded and without steps.
	if r.options.Pattern == nil && strings.HasPrefix(raw.text, "wandb: ") {
		return
	}
	s := &r.scanner
	s.reset(raw)
	if r.options.Pattern != nil {
		s.scanPattern(raw, r.options)
	} else {
		r.scanText(raw)
	}
	if raw.bar != nil {
		s.line.progress = raw.bar.progress
		s.line.drawn = true
	}
	r.place(&s.line)
	r.placeGaps(&s.line)
}

func (r *Reader) scanText(raw rawLine) {
	s := &r.scanner
	text := raw.text
	if raw.bar != nil {
		text = raw.bar.label
	}
	s.line.split = r.block.splitOf(text)
	s.scan(text)
	if raw.bar == nil {
		r.block.note(&s.line, text)
	}
	isRow := len(s.line.pairs) == 0 && r.tables.read(s, text)
	if !isRow && !s.line.numbered() && s.index.has {
		s.line.step.keep(s.index.done)
	}
	if raw.bar != nil {
		s.scan(raw.bar.postfix)
	} else {
		r.applySection(&s.line)
	}
	if len(s.line.pairs) == 0 && !raw.redraw {
		r.noteLoneNumber(s.line.text)
	}
}

// curve returns the curve of a name, which it makes if need be. It returns nil beyond the limits.
func (r *Reader) curve(name string) *curve {
	if c := r.byName[name]; c != nil || len(name) > maxName {
		return c
	}
	// The last places are kept for names that a sweep could rank by.
	w := r.scanner.vocabulary.lookUp(name)
	full := len(r.curves) >= maxMetrics
	if full && !w.measure {
		return nil
	}
	key := objective.Key(name)
	c := r.byKey[key]
	if c == nil {
		isLoss := name == "loss" || name == "val_loss" || objective.Alias(name) != ""
		ranks := isLoss || slices.Contains(r.scanner.vocabulary.metricKeys, key)
		if full && (!ranks || len(r.curves) >= 2*maxMetrics) {
			return nil
		}
		c = &curve{reader: r, identity: r.identify(w)}
		c.gaps.usual = r.earlyGaps[key]
		r.curves = append(r.curves, c)
		r.byKey[key] = c
	}
	if len(r.byName) < maxWords {
		r.byName[w.text] = c
	}
	return c
}

func (r *Reader) flush() {
	if len(r.changed) == 0 {
		return
	}
	batch := make([]record.Series, len(r.changed))
	for i, c := range r.changed {
		batch[i] = c.take()
		if i > 0 && c.source == r.changed[i-1].source {
			batch[i].Line = batch[i-1].Line
		} else {
			batch[i].Line = tidy(c.source)
		}
	}
	r.changed = r.changed[:0]
	r.report(batch...)
}
