// Package input marks the errors that are the user's to mend.
package input

import (
	"errors"
	"fmt"
)

// An Error is a mistake in what the user gave: a flag, a file or a query.
type Error struct{ Err error }

func (e Error) Error() string { return e.Err.Error() }
func (e Error) Unwrap() error { return e.Err }

// Errorf is fmt.Errorf for an Error.
func Errorf(format string, args ...any) error {
	return Error{Err: fmt.Errorf(format, args...)}
}

// IsError reports whether err is, or wraps, an Error.
func IsError(err error) bool {
	_, ok := errors.AsType[Error](err)
	return ok
}
