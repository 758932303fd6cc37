package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// An activeRun is what the writer knows of a run that it gets events for.
type activeRun struct {
	id, config, problem int64
	uid                 string
	tracked, hasFolder  bool
	hasStarted          bool       // ever, so it may have points
	series              *runSeries // nil until it is needed
}

// Write stores events in one transaction.
func (db *DB) Write(events ...record.Event) error {
	return db.transact(func() error { return db.write(events) })
}

// A batch is the events of one transaction, on their way into bulks.
type batch struct {
	db     *DB
	points *pointWriter
	starts *bulk
	runs   []*activeRun // each once
	ends   map[int64]*record.End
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
		starts: db.bulk(`UPDATE OR FAIL run SET status = 'running', owner_id = column2,
			started_at = column3, `+forgetEnd+`
			FROM (VALUES ROWS) WHERE id = column1`, 3),
		ends: map[int64]*record.End{},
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
	score = NULL, steps = NULL, loss = NULL, val_loss = NULL, best_val_loss = NULL, best_step = NULL, final = NULL,
	error = NULL, doubt = NULL`

// activate looks up the runs of the sorted events.
func (b *batch) activate(events []*record.Event) error {
	var ids, unknown []int64
	for _, event := range events {
		ids = append(ids, event.Run)
	}
	ids = slices.Compact(ids)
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
	for _, series := range event.Series {
		run.series.change(series.Name).Add(series)
	}
	if event.End != nil {
		b.ends[run.id] = event.End
	}
	return b.points.add(run.id, event.Series)
}

func (b *batch) start(run *activeRun, event *record.Event) error {
	if b.db.owner == nil {
		if err := b.db.own(); err != nil {
			return err
		}
	}
	if run.hasStarted {
		if err := b.starts.flush(); err != nil { // one statement must not update a row twice
			return err
		}
	}
	if run.hasStarted && !event.Resumes {
		if err := b.points.deleteAll(run.id); err != nil {
			return err
		}
	}
	if !event.Resumes {
		run.series = newRunSeries()
	}
	run.hasStarted = true
	delete(b.ends, run.id)
	return b.starts.add(run.id, b.db.owner.id, timestamp(event.Started))
}

func (b *batch) finish() error {
	if err := b.starts.flush(); err != nil {
		return err
	}
	if err := b.points.flush(); err != nil {
		return err
	}
	var ended []endedRun
	for _, run := range b.runs {
		end := b.ends[run.id]
		if end != nil || run.series == nil {
			delete(b.db.active, run.id)
		}
		if run.series == nil {
			continue
		}
		if end != nil {
			if err := run.series.repair(b.db.conn, run.id); err != nil {
				return err
			}
			ended = append(ended, endedRun{activeRun: run, end: *end, summary: run.series.summary()})
		}
		if err := b.db.writeSeries(run.id, run.series); err != nil {
			return err
		}
	}
	if err := b.db.seriesRows().flush(); err != nil {
		return err
	}
	return b.db.writeEnds(ended)
}
