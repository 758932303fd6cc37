package wandb

import (
	"fmt"
	"maps"
)

const readLate = "The script puts wandb offline, so sweep gets its points only when a run ends, too late to prune."

// Field numbers, from wandb_internal.proto.
const (
	recordHistory = 2
	recordSummary = 3
	recordConfig  = 5
	recordMetric  = 12
	recordRun     = 17
	recordExit    = 18

	runConfig  = 4
	runGroup   = 6
	runJobType = 7
	runName    = 8
	runNotes   = 9
	runTags    = 10
	runHost    = 13

	metricName = 1
	metricGlob = 2
	metricAxis = 4

	// The history, the summary and the config are lists of items.
	listItem      = 1
	itemKey       = 1
	itemNestedKey = 2
	itemValue     = 16
)

// hostInLog returns the name of the machine in a .wandb file, or "" if it cannot be read.
func hostInLog(path string) string {
	for entry, err := range readMessages(path) {
		if err != nil {
			break
		}
		if run := entry.inner(recordRun); run != nil {
			return run.text(runHost)
		}
	}
	return ""
}

// readLog takes an offline run from its .wandb file.
func (p *program) readLog(run *clientRun, path string) error {
	run.offline = true
	run.succeeded = true // an offline run cannot be resumed
	run.summary = map[string]float64{}
	config := object{}
	for entry, err := range readMessages(path) {
		if err == nil {
			err = p.readEntry(run, entry, config)
		}
		if err != nil {
			p.curves.doubt = "wandb's log of an offline run is damaged"
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
	p.noteConfig(run, config)
	p.curves.checkAxes(run)
	p.reportEnd(run)
	return nil
}

func (p *program) readEntry(run *clientRun, entry message, config object) error {
	if list := entry.inner(recordHistory); list != nil {
		fields := object{}
		err := readItems(list, fields)
		p.addRow(run, run.history.rowCount, fields)
		maps.Copy(run.summary, numbers(fields))
		return err
	}
	if list := entry.inner(recordSummary); list != nil {
		fields := object{}
		err := readItems(list, fields)
		maps.Copy(run.summary, numbers(fields))
		return err
	}
	if entry[recordExit] != nil {
		run.ended = true
		return nil
	}
	if metric := entry.inner(recordMetric); metric != nil {
		run.axes.define(metric.text(metricName)+metric.text(metricGlob), metric.text(metricAxis))
		return nil
	}
	if start := entry.inner(recordRun); start != nil {
		p.label(run, variables{
			DisplayName: start.text(runName),
			Notes:       start.text(runNotes),
			GroupName:   start.text(runGroup),
			JobType:     start.text(runJobType),
			Tags:        start.texts(runTags),
		})
		return readItems(start.inner(runConfig), config)
	}
	return readItems(entry.inner(recordConfig), config)
}

// readItems sets the fields that a list of items names.
func readItems(list message, fields object) error {
	for _, content := range list[listItem] {
		item := parseMessage(content)
		keys := item.texts(itemNestedKey)
		if len(keys) == 0 {
			keys = []string{item.text(itemKey)}
		}
		var value any
		if err := decode(item.text(itemValue), &value); err != nil {
			return err
		}
		parent := fields
		for _, key := range keys[:len(keys)-1] {
			child, ok := parent[key].(object)
			if !ok {
				child = object{}
				parent[key] = child
			}
			parent = child
		}
		parent[keys[len(keys)-1]] = value
	}
	return nil
}
