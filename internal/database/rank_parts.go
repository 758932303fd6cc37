package database

import (
	"cmp"
	"context"
	"runtime"
	"slices"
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
	first, last int64
	grouper
	err error
}

// partsOf divides the IDs of a problem's configs evenly.
func (r *Reader) partsOf(problem *Problem) ([]*part, error) {
	ends, err := r.conn.first(`SELECT (SELECT min(id) FROM config WHERE problem_id = ?1),
		(SELECT max(id) FROM config WHERE problem_id = ?1)`, problem.ID)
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
			first: first + ids*i/n, last: first + ids*(i+1)/n - 1, grouper: grouper{problem: problem},
		})
	}
	return parts, nil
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

// joinGroups returns the groups as one pass over all the configs would have made them.
func joinGroups(parts []*part) []*Group {
	var joined []*Group
	pieces := map[string][][]Config{}
	bySeeds := map[string]*Group{}
	for _, p := range parts {
		for _, group := range p.groups {
			pieces[group.Seeds] = append(pieces[group.Seeds], group.Configs)
			if earlier := bySeeds[group.Seeds]; earlier != nil {
				earlier.Add(group.Counts)
				continue
			}
			bySeeds[group.Seeds] = group
			joined = append(joined, group)
		}
	}
	for _, group := range joined {
		if len(pieces[group.Seeds]) > 1 {
			group.Configs = slices.Concat(pieces[group.Seeds]...)
		}
	}
	return joined
}
