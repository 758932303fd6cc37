package database

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// This file keeps the table digest, from which a long series is drawn without reading its points.
//
// A series is cut into chunks of equally many rows. For a usual metric those are rows of the table step, whether or
// not they hold a value of it, since that is what reading it would cost. The chunks follow each other from the first
// row on, and end before the series' last step, so a point that comes in order never changes one.

const (
	chunkRows = 1024
	// longSeries is the number of points from which a series gets digests.
	longSeries = 4 * chunkRows
)

// details are the numbers of digests in which each chunk is stored, the finest first.
var details = [...]int{32, 4, 1}

// undigested is what has happened to a series since its digests were last brought up to date.
type undigested struct {
	points    int
	highest   int64 // step among those points
	isStale   bool  // some came out of order
	staleFrom int64 // the lowest step of those
	recent    recentPoints
}

// undigestedAt returns that of the series at a position.
func (s *runSeries) undigestedAt(position int) *undigested {
	for len(s.undigested) <= position {
		s.undigested = append(s.undigested, undigested{})
	}
	return &s.undigested[position]
}

// take counts in a report of one series.
func (s *runSeries) take(report record.Series) {
	position := s.change(report.Name)
	series := &s.Series[position]
	s.anyIsLong = s.anyIsLong || series.Points()+len(report.Steps) >= longSeries
	if s.anyIsLong {
		s.undigestedAt(position).note(series, report)
	}
	series.Add(report)
}

// note takes a report that has not been added to its series yet.
func (u *undigested) note(series *record.Accumulator, report record.Series) {
	if report.Replaces {
		u.recent = recentPoints{}
	}
	if len(report.Steps) == 0 {
		return
	}
	lowest := slices.Min(report.Steps)
	goesBack := series.Points() > 0 && lowest < series.LastStep()
	if goesBack {
		u.recent = recentPoints{}
	} else if len(u.recent.points) > 0 || series.Points()+len(report.Steps) >= longSeries {
		u.recent.add(report)
	}
	if goesBack && (!u.isStale || lowest < u.staleFrom) {
		u.isStale = true
		u.staleFrom = lowest
	}
	u.points += len(report.Steps)
	u.highest = report.Steps[len(report.Steps)-1]
}

// rows is at least the number of rows that reading one of the run's series would pass.
func (s *runSeries) rows(series *record.Accumulator) int {
	if !isUsual(series.Name()) {
		return series.Points()
	}
	most := 0
	for i := range s.Series {
		if other := &s.Series[i]; isUsual(other.Name()) {
			most = max(most, other.Points())
		}
	}
	return most
}

// writeDigests brings a run's digests up to date. Its points must have been flushed.
func (db *DB) writeDigests(run int64, all *runSeries, hasEnded bool) error {
	if !all.anyIsLong {
		return nil
	}
	for position := range all.Series {
		u := all.undigestedAt(position)
		isDue := u.isStale || hasEnded || u.points > 0
		if !isDue {
			continue
		}
		if err := db.updateDigests(run, all, position, hasEnded); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) updateDigests(run int64, all *runSeries, position int, hasEnded bool) error {
	series := &all.Series[position]
	name := series.Name()
	u := all.undigestedAt(position)
	if u.isStale {
		const forget = `DELETE FROM digest WHERE run_id = ?1 AND name = ?2
			AND detail IN (SELECT value FROM json_each(?3)) AND last_step >= ?4`
		if err := db.conn.exec(forget, run, name, jsonOf(details), u.staleFrom); err != nil {
			return err
		}
		u.isStale = false
	}
	mayFillChunk := hasEnded || isUsual(name) || u.points >= chunkRows/4
	if !mayFillChunk || series.Points() == 0 || all.rows(series) < longSeries {
		return nil
	}
	u.points = 0
	// A program that goes over its steps again would void any chunk beyond its latest report at once.
	before := min(u.highest, series.LastStep())
	if hasEnded {
		before = series.LastStep()
	}
	// The chunks of a series that fills most rows can be counted in its own points.
	isDense := 2*series.Points() >= all.rows(series)
	return db.addChunks(run, name, before, &u.recent, isDense)
}

// addChunks digests the whole chunks that lie between those that are stored and a step.
func (db *DB) addChunks(run int64, metric string, before int64, recent *recentPoints, isDense bool) error {
	stored, err := db.conn.first(`SELECT last_step FROM digest WHERE run_id = ? AND name = ? AND detail = 1
		ORDER BY last_step DESC LIMIT 1`, run, metric)
	if err != nil {
		return err
	}
	from := int64(math.MinInt64)
	if stored != nil {
		from = stored.int(0) + 1
	}
	rows := `point WHERE run_id = ?1 AND name = ?2`
	if isUsual(metric) {
		rows = `step WHERE run_id = ?1 AND ?2 IS NOT NULL`
	}
	nextChunk := `SELECT min(step), max(step), count(*) FROM (
		SELECT step FROM ` + rows + ` AND step >= ?3 AND step < ?4 ORDER BY step LIMIT ?5)`
	for {
		recent.dropBefore(from)
		if isDense && recent.holdsAllFrom(from) {
			return db.addRecentChunks(run, metric, before, recent)
		}
		chunk, err := db.conn.first(nextChunk, run, metric, from, before, chunkRows)
		if err != nil || chunk.int(2) < chunkRows {
			return err
		}
		if err := db.addChunk(run, metric, StepRange{From: chunk.int(0), To: chunk.int(1)}); err != nil {
			return err
		}
		from = chunk.int(1) + 1
	}
}

func (db *DB) addRecentChunks(run int64, metric string, before int64, recent *recentPoints) error {
	from := recent.from
	for chunk := range slices.Chunk(recent.points, chunkRows) {
		steps := StepRange{From: chunk[0].Step, To: chunk[len(chunk)-1].Step}
		if len(chunk) < chunkRows || steps.To >= before {
			break
		}
		if err := db.storeChunk(run, metric, steps, finestDigests(chunk)); err != nil {
			return err
		}
		from = steps.To + 1
	}
	recent.dropBefore(from)
	return nil
}

// addChunk reads the points back.
func (db *DB) addChunk(run int64, metric string, steps StepRange) error {
	digests := make([]Digest, 0, chunkRows)
	err := db.conn.eachPoint(run, metric, steps, func(d *Digest) { digests = append(digests, *d) })
	if err != nil {
		return err
	}
	return db.storeChunk(run, metric, steps, digests)
}

func (db *DB) storeChunk(run int64, metric string, steps StepRange, digests []Digest) error {
	for _, detail := range details {
		digests = Condense(digests, detail)
		err := db.conn.exec(`INSERT INTO digest VALUES (?, ?, ?, ?, ?, ?)`,
			run, metric, detail, steps.To, steps.From, encodeDigests(digests))
		if err != nil {
			return err
		}
	}
	return nil
}
