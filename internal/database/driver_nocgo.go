//go:build !cgo

package database

import (
	"database/sql/driver"
	"errors"
)

// Without cgo, opening a database says that it is needed, so none of these is reached.

func codeOf(error) resultCode { return 0 }

func copyDatabase(_, _ driver.Conn) error { return errors.ErrUnsupported }

func restrict(driver.Conn) error { return errors.ErrUnsupported }
