package wandb

import (
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"slices"
)

var lineSeed = maphash.MakeSeed()

// addLine takes a line of the history, unless it has come before. The offset alone cannot tell,
// since processes that share a run each count their own lines.
func (p *program) addLine(run *clientRun, offset int, line string) error {
	hash := maphash.Comparable(lineSeed, struct {
		offset int
		line   string
	}{offset: offset, line: line})
	if run.lines[hash] {
		return nil
	}
	run.lines[hash] = true
	run.LineCount = max(run.LineCount, offset+1)

	var fields object
	if err := decode(line, &fields); err != nil {
		return fmt.Errorf("cannot read a row of the history: %w", err)
	}
	run.LastLine = line
	p.addRow(run, offset, fields)
	return nil
}

func (p *program) addRow(run *clientRun, offset int, fields object) {
	row := numbers(fields)
	if _, ok := row[stepKey]; !ok {
		row[stepKey] = float64(offset)
	}
	flatten("", fields, func(name string, value any) {
		if value == nil {
			run.nulls[name] = null{step: row[stepKey], time: row[timeKey], isGap: run.nulls[name].isGap}
		} else if _, ok := run.nulls[name]; ok {
			run.nulls[name] = null{isGap: true}
		}
	})
	p.addNumbers(run, row)
}

func (p *program) addNumbers(run *clientRun, row map[string]float64) {
	maps.Copy(run.accounted, row)
	row = run.history.setEvaluationsApart(row)
	run.history.add(row)
	run.axes.expect(row)
	for name := range row {
		p.curves.extend(run, name)
	}
}

// A null is the last row in which a name had no value. The client sends null for None, but also for numpy's NaN.
type null struct {
	step, time float64
	// isGap is set if a value has come after a null. Then the script means None, as on steps that it does not evaluate.
	isGap bool
}

// reportEnd reports what can only be told once a run has ended.
func (p *program) reportEnd(run *clientRun) {
	p.reportSummary(run)
	// A run that has diverged must not end on its last finite value.
	for name, last := range run.nulls {
		if !last.isGap && run.history.columns[name] != nil {
			p.addNumbers(run, map[string]float64{name: math.NaN(), stepKey: last.step, timeKey: last.time})
			delete(run.nulls, name)
		}
	}
	run.summary = nil
}

func (run *clientRun) setSummary(text string) error {
	var fields object
	if err := decode(text, &fields); err != nil {
		return fmt.Errorf("cannot read the summary: %w", err)
	}
	run.Summary = text
	run.summary = numbers(fields)
	return nil
}

// overwrittenSuffix names a summary value that differs from the end of its curve.
const overwrittenSuffix = ".summary"

// reportSummary makes points of the values that only the summary has. It waits for the end of a run,
// because until then the summary may be ahead of the history or behind it.
func (p *program) reportSummary(run *clientRun) {
	step, hasStep := run.summary[stepKey]
	outOfStep := hasStep && step != run.accounted[stepKey]
	for _, name := range slices.Sorted(maps.Keys(run.summary)) {
		value := run.summary[name]
		known, isKnown := run.accounted[name]
		isSame := value == known || math.IsNaN(value) && math.IsNaN(known)
		if isKnown && isSame || !isCurve(name) || run.axes.isAxis[name] {
			continue
		}
		if run.history.columns[name] == nil {
			p.curves.addValue(run, name, value)
		} else if !outOfStep {
			p.curves.addValue(run, name+overwrittenSuffix, value)
			p.run.Announce(fmt.Sprintf("wandb's summary of %s is not its last logged value. The curve is as "+
				"logged, and the summary is the metric %s.", name, name+overwrittenSuffix))
		}
		run.accounted[name] = value
	}
}
