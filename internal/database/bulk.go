package database

import (
	"database/sql/driver"
	"strings"
)

// A bulk inserts many rows at a time. It must be flushed before the transaction ends.
type bulk struct {
	db       *DB
	template string
	width    int                         // values in a row
	prepared [len(bulkSizes)]driver.Stmt // each when it is first needed
	args     []driver.NamedValue         // as many as the largest statement takes
	used     int
}

// bulkSizes are few, because each costs a statement to prepare.
var bulkSizes = [...]int{64, 8, 1}

// bulk takes a statement with the word ROWS where the rows go. It keeps the bulk for later transactions.
// A statement with OR FAIL is faster, since SQLite need not be ready to undo it alone.
func (db *DB) bulk(template string, width int) *bulk {
	b := db.bulks[template]
	if b == nil {
		b = &bulk{db: db, template: template, width: width, args: make([]driver.NamedValue, bulkSizes[0]*width)}
		for i := range b.args {
			b.args[i].Ordinal = i + 1
		}
		db.bulks[template] = b
	}
	return b
}

// add takes one row of values that are nil, int64, float64 or string.
func (b *bulk) add(values ...any) error {
	for i, value := range values {
		b.args[b.used+i].Value = value
	}
	b.used += b.width
	if b.used < len(b.args) {
		return nil
	}
	return b.flush()
}

func (b *bulk) flush() error {
	for i, rows := range bulkSizes {
		n := rows * b.width
		for b.used >= n {
			if err := b.run(i); err != nil {
				return err
			}
			for j, rest := range b.args[n:b.used] {
				b.args[j].Value = rest.Value
			}
			b.used -= n
		}
	}
	return nil
}

func (b *bulk) discard() { b.used = 0 }

// run writes the first rows with the statement of one size.
func (b *bulk) run(size int) error {
	rows := bulkSizes[size]
	if b.prepared[size] == nil {
		row := ",(?" + strings.Repeat(",?", b.width-1) + ")"
		statement, err := b.db.prepare(strings.Replace(b.template, "ROWS", strings.Repeat(row, rows)[1:], 1))
		if err != nil {
			return err
		}
		b.prepared[size] = statement
	}
	return execute(b.prepared[size], b.args[:rows*b.width])
}

// overwriting ends an INSERT, so that it sets these columns of a row that exists. REPLACE is much slower.
func overwriting(columns []string) string {
	var updates []string
	for _, column := range columns {
		updates = append(updates, column+" = excluded."+column)
	}
	return "ON CONFLICT DO UPDATE SET " + strings.Join(updates, ", ")
}
