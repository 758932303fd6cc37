package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"unsafe"
)

// A statement is prepared when it first runs, and kept until the database closes.
type statement struct {
	text     string
	prepared driver.Stmt
}

func (db *DB) statement(text string) *statement {
	if db.statements[text] == nil {
		db.statements[text] = &statement{text: text}
	}
	return db.statements[text]
}

// run executes a statement that is used often.
func (db *DB) run(query string, args ...any) error {
	return db.runBound(db.statement(query), bind(args))
}

func bind(args []any) []driver.NamedValue {
	bound := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		bound[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return bound
}

// runBound goes to the driver itself, since database/sql would convert and copy each argument. It goes by way
// of a query because the driver then binds all arguments in one call to C, and not in one each.
func (db *DB) runBound(s *statement, args []driver.NamedValue) error {
	execute := func(raw any) (err error) {
		if s.prepared == nil {
			if s.prepared, err = raw.(driver.Conn).Prepare(s.text); err != nil {
				return err
			}
		}
		rows, err := s.prepared.(driver.StmtQueryContext).QueryContext(context.Background(), args)
		if err != nil {
			return err
		}
		defer rows.Close()
		if err := rows.Next(nil); !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	}
	return db.conn.guarded(func() error { return db.conn.Raw(execute) })
}

// boxed is any(*x) without a copy on the heap, which costs a sixth of a history row. *x must not change afterwards.
func boxed(x *float64) any {
	value := any(0.5)
	(*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1] = unsafe.Pointer(x) // an interface is a type and a pointer
	return value
}
