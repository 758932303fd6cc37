// Package bridge lets the public package sweep reach inside the public package store, which users cannot.
package bridge

import "github.com/sweep/sweep/internal/database"

// Database returns what a *store.DB wraps, or nil if that was not opened. Package store sets it.
var Database func(db any) *database.DB
