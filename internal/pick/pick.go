// Package pick holds two choices that Go has no expression for.
package pick

// If returns one of two values.
func If[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

// OrNil makes nil, which is NULL to SQL and an empty cell to a table, of a zero value.
func OrNil[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
