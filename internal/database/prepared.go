package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
)

// This file runs the writer's frequent statements, each of which is prepared once.

// update runs a statement about one row. Its values are nil, int64, float64 or string.
// An UPDATE of many rows from a list would be slower, since SQLite first copies them to two temporary tables.
func (db *DB) update(query string, values ...any) error {
	statement, err := db.prepare(query)
	if err != nil {
		return err
	}
	args := db.arguments(len(values))
	for i, value := range values {
		args[i].Value = value
	}
	return execute(statement, args)
}

func (db *DB) prepare(query string) (driver.Stmt, error) {
	if statement := db.prepared[query]; statement != nil {
		return statement, nil
	}
	statement, err := db.conn.Prepare(query)
	if err != nil {
		return nil, err
	}
	db.prepared[query] = statement
	return statement, nil
}

// arguments returns n numbered ones, for the caller to give values. They are valid until the next call.
func (db *DB) arguments(n int) []driver.NamedValue {
	for len(db.args) < n {
		db.args = append(db.args, driver.NamedValue{Ordinal: len(db.args) + 1})
	}
	return db.args[:n]
}

// execute goes by way of a query, because the driver then binds all values in one call to C, and not in one each.
func execute(statement driver.Stmt, args []driver.NamedValue) error {
	result, err := statement.(driver.StmtQueryContext).QueryContext(context.Background(), args)
	if err != nil {
		return err
	}
	defer result.Close()
	if err := result.Next(nil); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (db *DB) closeStatements() error {
	var errs []error
	for _, statement := range db.prepared {
		errs = append(errs, statement.Close())
	}
	clear(db.prepared)
	clear(db.bulks)
	clear(db.stretches)
	return errors.Join(errs...)
}
