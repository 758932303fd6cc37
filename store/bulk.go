package store

import (
	"database/sql/driver"
	"encoding/json"
	"strings"
)

// A bulk runs a statement for many rows at a time.
type bulk struct {
	db    *DB
	texts map[int]string // by number of rows
	width int
	args  []driver.NamedValue
	err   error
}

// bulkSizes are few, because each costs a statement to prepare.
var bulkSizes = []int{64, 8, 1}

// bulk takes a statement with the word ROWS where the rows go.
func (db *DB) bulk(statement string, width int) *bulk {
	b := &bulk{db: db, width: width, texts: map[int]string{}}
	for _, size := range bulkSizes {
		b.texts[size] = strings.Replace(statement, "ROWS", strings.Repeat(",(?"+strings.Repeat(",?", width-1)+")", size)[1:], 1)
	}
	return b
}

func (b *bulk) add(row ...any) {
	if b.args = bind(b.args, row...); len(b.args) == bulkSizes[0]*b.width {
		_ = b.finish() // the last call returns the error again
	}
}

func (b *bulk) finish() error {
	rest := b.args
	for _, size := range bulkSizes {
		for ; len(rest) >= size*b.width && b.err == nil; rest = rest[size*b.width:] {
			for i := range size * b.width {
				rest[i].Ordinal = i + 1
			}
			b.err = b.db.runBound(b.texts[size], rest[:size*b.width])
		}
	}
	b.args = b.args[:0]
	return b.err
}

// inList is the SQL that matches any item of a list from jsonOf.
const inList = ` IN (SELECT value FROM json_each(?1))`

func jsonOf(value any) string {
	text, _ := json.Marshal(value) // only lists and maps of strings and integers come here
	return string(text)
}
