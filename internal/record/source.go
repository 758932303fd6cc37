package record

import "slices"

// Outranks reports whether a source is trusted more than another.
func (s Source) Outranks(other Source) bool {
	return slices.Index(Sources, s) > slices.Index(Sources, other)
}
