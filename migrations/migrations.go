// Package migrations holds the database's schema as numbered steps. A step that has been released never changes.
package migrations

import "embed"

// Files holds the steps, which sort by their names. A database's user_version counts those applied to it.
//
//go:embed *.sql
var Files embed.FS
