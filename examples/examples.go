// Package examples holds sweep files to start from.
package examples

import _ "embed"

// Grid is the file that `sweep init` writes.
//
//go:embed grid.toml
var Grid string
