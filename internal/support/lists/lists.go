// Package lists holds what package slices lacks.
package lists

import "slices"

// Distinct returns the values without repeats, in the order in which they first appear.
func Distinct[T comparable](values []T) []T {
	var distinct []T
	seen := make(map[T]bool, len(values))
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			distinct = append(distinct, value)
		}
	}
	return distinct
}

// LeadingFirst returns the names without repeats, with those that are among the leading ones first.
func LeadingFirst(leading, names []string) []string {
	isAbsent := func(name string) bool { return !slices.Contains(names, name) }
	leading = slices.DeleteFunc(Distinct(leading), isAbsent)
	return Distinct(append(leading, names...))
}
