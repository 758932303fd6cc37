package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/record"
)

// An activeRun is what the writer knows of a run that it gets events for.
type activeRun struct {
	id, config, problem int64
	uid                 string
	tracked, hasFolder  bool
	hasStarted          bool       // ever, so it may have points
	series              *runSeries // nil until it is needed

	// These wait for the end of their batch. A short run has both, and its row is then written only once.
	started time.Time
	end     *record.End
}

// Write stores events in one transaction.
func (db *DB) Write(events ...record.Event) error {
	if err := db.transact(func() error { return db.write(events) }); err != nil {
		return err
	}
	if loadOf(events...) >= enoughLoad {
		go db.startSync()
	}
	return nil
}

// A batch is the events of one transaction, on their way into bulks.
type batch struct {
	db     *DB
	points *pointWriter
	runs   []*activeRun // each once
	code   *record.Code // the last that was stored
}

func (db *DB) write(unsorted []record.Event) error {
	if len(unsorted) == 0 {
		return nil
	}
	events := byRun(unsorted)
	for _, event := range events {
		db.maskEvent(event)
	}
	b := &batch{
		db:     db,
		points: db.newPointWriter(),
	}
	if err := b.activate(events); err != nil {
		return err
	}
	for _, event := range events {
		if err := b.add(db.active[event.Run], event); err != nil {
			return err
		}
	}
	return b.finish()
}

// byRun sorts events, since rows are added fastest in key order. Only the order within a run matters.
func byRun(events []record.Event) []*record.Event {
	sorted := make([]*record.Event, len(events))
	for i := range events {
		sorted[i] = &events[i]
	}
	slices.SortStableFunc(sorted, func(a, b *record.Event) int { return cmp.Compare(a.Run, b.Run) })
	return sorted
}

// forgetEnd is the SQL that clears what a run's end has set.
const forgetEnd = `outcome = NULL, outcome_error = NULL, pruned_by = NULL, ended_at = NULL, seconds = NULL,
	score = NULL, best_score = NULL, steps = NULL, loss = NULL, val_loss = NULL, best_val_loss = NULL, best_step = NULL,
	final = NULL, error = NULL, doubt = NULL`

// activate looks up the runs of the sorted events.
func (b *batch) activate(events []*record.Event) error {
	var ids, unknown []int64
	for i, event := range events {
		if i == 0 || event.Run != events[i-1].Run {
			ids = append(ids, event.Run)
		}
	}
	for _, id := range ids {
		if b.db.active[id] == nil {
			unknown = append(unknown, id)
		}
	}
	if err := b.db.loadActive(unknown); err != nil {
		return err
	}
	for _, id := range ids {
		if b.db.active[id] == nil {
			return fmt.Errorf("%w %d", ErrNoRun, id)
		}
		b.runs = append(b.runs, b.db.active[id])
	}
	return nil
}

func (db *DB) loadActive(ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	query := `SELECT r.id, c.id, p.id, r.uid, s.method = ?2, p.command IS NOT NULL, r.started_at IS NOT NULL
		FROM json_each(?1) j CROSS JOIN run r ON r.id = j.value CROSS JOIN config c ON c.id = r.config_id
		CROSS JOIN problem p ON p.id = c.problem_id CROSS JOIN sweep s ON s.id = p.sweep_id`
	return db.conn.each(context.Background(), query, []any{jsonOf(ids), TrackMethod}, func(r row) error {
		db.active[r.int(0)] = &activeRun{
			id: r.int(0), config: r.int(1), problem: r.int(2), uid: r.text(3),
			tracked: r.bool(4), hasFolder: r.bool(4) || r.bool(5), hasStarted: r.bool(6),
		}
		return nil
	})
}

func (b *batch) add(run *activeRun, event *record.Event) error {
	if !event.Started.IsZero() {
		if err := b.start(run, event); err != nil {
			return err
		}
	}
	if err := b.writeNotes(run, event); err != nil {
		return err
	}
	if len(event.Series) == 0 && event.End == nil {
		return nil
	}
	if run.series == nil {
		series, err := b.db.conn.loadSeries(run.id)
		if err != nil {
			return err
		}
		run.series = series
	}
	run.series.Expect(len(event.Series))
	for _, series := range event.Series {
		run.series.take(series)
	}
	if event.End != nil {
		run.end = event.End
	}
	return b.points.add(run.id, event.Series)
}

func (b *batch) start(run *activeRun, event *record.Event) error {
	if b.db.owner == nil {
		if err := b.db.own(); err != nil {
			return err
		}
	}
	if run.hasStarted && !event.Resumes {
		if err := b.points.deleteAll(run.id); err != nil {
			return err
		}
	}
	if !event.Resumes {
		run.series = &runSeries{}
	}
	run.hasStarted = true
	run.started = event.Started
	run.end = nil
	return nil
}

func (b *batch) finish() error {
	if err := b.points.flush(); err != nil {
		return err
	}
	var ended []*activeRun
	for _, run := range b.runs {
		if run.end != nil || run.series == nil {
			delete(b.db.active, run.id)
		}
		if run.end != nil {
			ended = append(ended, run)
		}
		if err := b.db.writeProgress(run); err != nil {
			return err
		}
	}
	if err := b.db.seriesRows().flush(); err != nil {
		return err
	}
	return b.db.writeEnds(ended)
}

// writeProgress stores the run's series, and that it is running if it has just started and goes on.
func (db *DB) writeProgress(run *activeRun) error {
	if !run.started.IsZero() && run.end == nil {
		const start = `UPDATE OR FAIL run SET status = 'running', owner_id = ?, started_at = ?, ` + forgetEnd + `
			WHERE id = ?`
		if err := db.update(start, db.owner.id, timestamp(run.started), run.id); err != nil {
			return err
		}
		run.started = time.Time{}
	}
	if run.series == nil {
		return nil
	}
	if run.end != nil {
		if err := run.series.repair(db.conn, run.id); err != nil {
			return err
		}
	}
	if err := db.writeDigests(run.id, run.series, run.end != nil); err != nil {
		return err
	}
	return db.writeSeries(run.id, run.series)
}
