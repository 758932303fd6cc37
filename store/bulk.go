package store

import (
	"encoding/json"
	"strings"
)

// A bulk runs a statement for many rows at a time. Its text holds the word ROWS where they go.
type bulk struct {
	db        *DB
	statement string
	width     int
	args      []any
	err       error
}

// bulkSizes are few, because each costs a statement to prepare.
var bulkSizes = []int{64, 8, 1}

func (db *DB) bulk(statement string, width int) *bulk {
	return &bulk{db: db, statement: statement, width: width}
}

func (b *bulk) add(row ...any) {
	if b.args = append(b.args, row...); len(b.args) == bulkSizes[0]*b.width {
		_ = b.finish() // the last call returns the error again
	}
}

func (b *bulk) finish() error {
	rest := b.args
	for _, size := range bulkSizes {
		for ; len(rest) >= size*b.width && b.err == nil; rest = rest[size*b.width:] {
			rows := strings.Repeat(",(?"+strings.Repeat(",?", b.width-1)+")", size)[1:]
			b.err = b.db.run(strings.Replace(b.statement, "ROWS", rows, 1), rest[:size*b.width]...)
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
