package database

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"
)

// This file shares the configs of a large ranking among the cores, since a connection can use only one.

const (
	// leastPartConfigs is the fewest that are worth a connection of their own.
	leastPartConfigs = 5000
	mostParts        = 8
)

// A part is the configs of a ranking whose IDs lie from first to last.
type part struct {
	problem     *Problem
	first, last int64
	isDense     bool // most of those IDs seem to be the problem's
	configs     []Config
	err         error
}

// selection returns the SQL for the configs c of a part. Its arguments are those of configsSelected.
func (p *part) selection() string {
	selected := configsSelected
	if p.isDense {
		selected = "+" + selected // keeps SQLite from the index, which is slower than reading on
	}
	return fmt.Sprintf(`%s AND c.id BETWEEN %d AND %d`, selected, p.first, p.last)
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
	if err := r.fillParts(ctx, parts, fill); err != nil {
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
	first := ends.int(0)
	ids := ends.int(1) - first + 1
	n := int64(1)
	if !r.conn.isTemporary { // no other connection can see a private copy
		n = max(1, min(ids/leastPartConfigs, int64(runtime.GOMAXPROCS(0)), mostParts))
	}
	var parts []*part
	for i := range n {
		parts = append(parts, &part{
			problem: problem, first: first + ids*i/n, last: first + ids*(i+1)/n - 1, isDense: ends.bool(2),
		})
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

// fillParts fills all at the same time, and returns the error of the earliest that has one.
func (r *Reader) fillParts(ctx context.Context, parts []*part, fill func(*Reader, *part) error) error {
	var others sync.WaitGroup
	for _, p := range parts[1:] {
		others.Go(func() {
			var own *Reader
			own, p.err = Read(ctx, r.conn.path)
			if p.err == nil {
				p.err = fill(own, p)
				_ = own.Close() // it has written nothing
			}
		})
	}
	err := fill(r, parts[0])
	others.Wait()
	for _, p := range parts {
		err = cmp.Or(err, p.err)
	}
	return err
}
