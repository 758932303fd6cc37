//go:build !linux

package process

import "errors"

// A Keeper runs one program at a time.
type Keeper = directKeeper

// Supervise is never called here.
func Supervise() error { return errors.ErrUnsupported }
