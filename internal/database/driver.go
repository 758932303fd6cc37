//go:build cgo

package database

import (
	"database/sql/driver"
	"errors"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
)

func codeOf(err error) resultCode {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return resultCode(failure.Code)
}

func copyDatabase(to, from driver.Conn) error {
	backup, err := to.(*sqlite3.SQLiteConn).Backup("main", from.(*sqlite3.SQLiteConn), "main")
	if err != nil {
		return err
	}
	done, err := backup.Step(-1)
	if err == nil && !done {
		err = errors.New("the database is locked by another process; try again")
	}
	return errors.Join(err, backup.Finish())
}

const (
	maxValueBytes   = 64 << 20
	sqliteRecursive = 33 // an authorizer's action that the driver has no name for
)

// restrict lets a connection only read, and adds the functions that the driver leaves out by default.
// Read-only mode alone would still let ATTACH and VACUUM INTO write files.
func restrict(raw driver.Conn) error {
	c := raw.(*sqlite3.SQLiteConn)
	c.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
	c.RegisterAuthorizer(func(action int, first, second, _ string) int {
		if onlyReads(action, first, second) {
			return sqlite3.SQLITE_OK
		}
		return sqlite3.SQLITE_DENY
	})
	errs := []error{c.RegisterFunc("pow", power, true)}
	for name, f := range mathFunctions {
		errs = append(errs, c.RegisterFunc(name, func(x any) float64 { return f(numberOf(x)) }, true))
	}
	for name, f := range aggregates {
		errs = append(errs, c.RegisterAggregator(name, func() *aggregator { return &aggregator{of: f} }, true))
	}
	return errors.Join(errs...)
}

var describingPragmas = []string{
	"table_info", "table_xinfo", "table_list", "index_list", "index_info",
	"integrity_check", "quick_check", "foreign_key_check",
}

func onlyReads(action int, first, second string) bool {
	switch action {
	case sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqliteRecursive:
		return true
	case sqlite3.SQLITE_FUNCTION:
		return second != "load_extension" && second != "fts3_tokenizer"
	case sqlite3.SQLITE_UPDATE:
		return first == "sqlite_master" // asked when json_each is first used
	case sqlite3.SQLITE_PRAGMA:
		asksSetting := second == "" && (first == "journal_mode" || first == "user_version")
		return asksSetting || slices.Contains(describingPragmas, strings.ToLower(first))
	}
	return false
}
