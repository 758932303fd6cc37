//go:build !cgo

package store

import (
	"errors"

	_ "github.com/mattn/go-sqlite3" // without cgo, opening a database says that it is needed
)

func codeOf(error) resultCode { return 0 }

func restrict(any) error { return errors.ErrUnsupported }
