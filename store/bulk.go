package store

import (
	"database/sql/driver"
	"encoding/json"
	"strings"
)

// A bulk runs a statement for many rows at a time. Its rows must be finished before the transaction ends.
type bulk struct {
	db         *DB
	statements [len(bulkSizes)]*statement
	width      int
	args       []driver.NamedValue // as long as the largest statement takes
	used       int
	err        error
}

// bulkSizes are few, because each costs a statement to prepare.
var bulkSizes = [...]int{64, 8, 1}

// bulk takes a statement with the word ROWS where the rows go. It keeps the bulk for the next transaction.
func (db *DB) bulk(text string, width int) *bulk {
	b := db.bulks[text]
	if b == nil {
		b = &bulk{db: db, width: width, args: bind(make([]any, bulkSizes[0]*width))}
		for i, size := range bulkSizes {
			b.statements[i] = db.statement(strings.Replace(text, "ROWS", strings.Repeat(",(?"+strings.Repeat(",?", width-1)+")", size)[1:], 1))
		}
		db.bulks[text] = b
	}
	b.used, b.err = 0, nil
	return b
}

func (b *bulk) add(row ...any) {
	for i, value := range row {
		b.args[b.used+i].Value = value
	}
	if b.used += b.width; b.used == len(b.args) {
		_ = b.finish() // the last call returns the error again
	}
}

func (b *bulk) finish() error {
	for i, size := range bulkSizes {
		for n := size * b.width; b.used >= n; b.used -= n {
			if b.err == nil {
				b.err = b.db.runBound(b.statements[i], b.args[:n])
			}
			for j, arg := range b.args[n:b.used] {
				b.args[j].Value = arg.Value
			}
		}
	}
	return b.err
}

// inList is the SQL that matches any item of a list from jsonOf.
const inList = ` IN (SELECT value FROM json_each(?1))`

func jsonOf(value any) string {
	text, _ := json.Marshal(value) // only lists and maps of strings and integers come here
	return string(text)
}
