package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/internal/support/input"
)

var (
	// ErrNoDatabase means that nothing has been recorded at the path yet.
	ErrNoDatabase = errors.New("no database")
	// ErrNoRun means that no run has the id.
	ErrNoRun = errors.New("there is no run")
	// ErrNoMatch means that a filter names something that no run has.
	ErrNoMatch = errors.New("no runs match")
	// ErrClosed means that the database was used after Close.
	ErrClosed = errors.New("the database is closed, or the run has ended")

	errMalformed = errors.New("its structure is inconsistent")
)

// A resultCode is one of SQLite's. The driver has names for them only in a build with cgo.
type resultCode int

const (
	codeError    resultCode = 1
	codeBusy     resultCode = 5
	codeLocked   resultCode = 6
	codeReadonly resultCode = 8
	codeIOError  resultCode = 10
	codeCorrupt  resultCode = 11
	codeFull     resultCode = 13
	codeCantOpen resultCode = 14
	codeProtocol resultCode = 15
	codeTooBig   resultCode = 18
	codeAuth     resultCode = 23
	codeNotADB   resultCode = 26
)

func hasCode(err error, codes ...resultCode) bool { return slices.Contains(codes, codeOf(err)) }

func isBusy(err error) bool { return hasCode(err, codeBusy, codeLocked, codeProtocol) }

// isUnwritable reports whether the file or its folder is read-only, or the disk full.
func isUnwritable(err error) bool {
	return hasCode(err, codeCantOpen, codeReadonly, codeFull, codeIOError)
}

// whileBusy tries again for as long as another process holds a lock. SQLite's own wait is short: it backs off
// until a busy writer starves the others, cannot be interrupted, and is skipped while a file is being created.
func whileBusy(ctx context.Context, try func() error) error {
	for {
		if err := try(); !isBusy(err) {
			return err
		}
		if !clock.Sleep(ctx, time.Millisecond) {
			return context.Cause(ctx)
		}
	}
}

// Explain adds the file's name and the likely cause to an error from SQLite about the file itself.
// The result no longer wraps that error, so explaining it again changes nothing.
func Explain(path string, err error) error {
	switch {
	case hasCode(err, codeNotADB, codeCorrupt), errors.Is(err, errMalformed):
		return input.Errorf("%s is damaged, or not a database: %s", path, err.Error())
	case hasCode(err, codeCantOpen, codeReadonly):
		return input.Errorf("cannot use %s as the database: %s", path, err.Error())
	case hasCode(err, codeFull, codeIOError):
		return fmt.Errorf("cannot write %s: %s; what finished is kept, so free up to %d MB on its disk "+
			"and run the same command again", path, err.Error(), roomNeeded(path))
	}
	return err
}

// roomNeeded bounds, in MB, the log of a transaction that changes every page. Some may be only in the log so far.
func roomNeeded(path string) int64 { return 2 + (fileSize(path)+fileSize(path+"-wal"))/1e6 }
