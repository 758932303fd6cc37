package database

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
)

// This file shares a long read among the cores, since a connection can use only one.

const (
	// leastSharedRows is the fewest that are worth a connection of their own.
	leastSharedRows = 5000
	mostConnections = 8
)

// An idRange holds the IDs from first to last.
type idRange struct{ first, last int64 }

// between is the SQL that matches them.
func (ids idRange) between() string { return fmt.Sprintf(` BETWEEN %d AND %d`, ids.first, ids.last) }

// divide cuts a range evenly, into a piece for each connection that is worth having.
func (r *Reader) divide(whole idRange) []idRange {
	size := whole.last - whole.first + 1
	n := int64(1)
	if !r.conn.isTemporary { // no other connection can see a private copy
		n = max(1, min(size/leastSharedRows, int64(runtime.GOMAXPROCS(0)), mostConnections))
	}
	var pieces []idRange
	for i := range n {
		pieces = append(pieces, idRange{first: whole.first + size*i/n, last: whole.first + size*(i+1)/n - 1})
	}
	return pieces
}

// divideTable divides all the IDs of one of our tables.
func (r *Reader) divideTable(table string) ([]idRange, error) {
	ends, err := r.conn.first(`SELECT (SELECT min(id) FROM ` + table + `), (SELECT max(id) FROM ` + table + `)`)
	if err != nil {
		return nil, err
	}
	return r.divide(idRange{first: ends.int(0), last: ends.int(1)}), nil
}

// readAtOnce calls read n times at once, each with a reader of its own. It returns the error of the earliest call that
// has one.
func (r *Reader) readAtOnce(ctx context.Context, n int, read func(own *Reader, i int) error) error {
	errs := make([]error, n)
	var others sync.WaitGroup
	for i := 1; i < n; i++ {
		others.Go(func() {
			own, err := Read(ctx, r.conn.path)
			if err == nil {
				err = read(own, i)
				_ = own.Close() // it has written nothing
			}
			errs[i] = err
		})
	}
	errs[0] = read(r, 0)
	others.Wait()
	return cmp.Or(errs...)
}
