package database

import (
	"context"
	"math"
)

// This file shares the configs of a large ranking among the cores.

// A part is the configs of a ranking whose IDs lie in a range.
type part struct {
	problem *Problem
	idRange
	isDense bool // most of those IDs seem to be the problem's
	configs []Config
}

// selection returns the SQL for the configs c of a part. Its arguments are those of configsSelected.
func (p *part) selection() string {
	selected := configsSelected
	if p.isDense {
		selected = "+" + selected // keeps SQLite from the index, which is slower than reading on
	}
	return selected + ` AND c.id` + p.between()
}

func (p *part) add(id int64, params string, score configScore) {
	if math.IsInf(score.value, 0) { // the sum has overflowed
		score.value = math.NaN()
	}
	p.configs = append(p.configs, Config{
		ID: id, Problem: p.problem, Params: params, Value: score.value, Best: score.best, Counts: score.Counts,
		seeds: score.seeds,
	})
}

// readInParts returns a problem's configs as fill adds them to its parts, in the order of those.
func (r *Reader) readInParts(ctx context.Context, problem *Problem, fill func(*Reader, *part) error) ([]Config, error) {
	parts, err := r.partsOf(problem)
	if err != nil {
		return nil, err
	}
	room := makeRoom(parts)
	err = r.readAtOnce(ctx, len(parts), func(own *Reader, i int) error { return fill(own, parts[i]) })
	if err != nil {
		return nil, err
	}
	configs := room[:0]
	for _, p := range parts {
		configs = append(configs, p.configs...) // which moves nothing, if the parts before have filled their room
	}
	return configs, nil
}

// partsOf divides the IDs of a problem's configs evenly.
func (r *Reader) partsOf(problem *Problem) ([]*part, error) {
	ends, err := r.conn.first(`SELECT first, last, (SELECT problem_id = ?1 FROM config WHERE id = (first + last) / 2)
		FROM (SELECT (SELECT min(id) FROM config WHERE problem_id = ?1) AS first,
			(SELECT max(id) FROM config WHERE problem_id = ?1) AS last)`, problem.ID)
	if err != nil {
		return nil, err
	}
	var parts []*part
	for _, ids := range r.divide(idRange{first: ends.int(0), last: ends.int(1)}) {
		parts = append(parts, &part{problem: problem, idRange: ids, isDense: ends.bool(2)})
	}
	return parts, nil
}

// makeRoom gives each dense part its stretch of one list. Lists that grow and are then joined would take three times
// the memory, and fresh memory is slow.
func makeRoom(parts []*part) []Config {
	if !parts[0].isDense {
		return nil
	}
	first := parts[0].first
	room := make([]Config, parts[len(parts)-1].last+1-first)
	for _, p := range parts {
		p.configs = room[p.first-first : p.first-first : p.last+1-first]
	}
	return room
}
