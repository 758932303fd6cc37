// Package lists holds what package slices lacks.
package lists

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
