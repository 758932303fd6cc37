package lists

// Spread returns at most n items, evenly spread from the first to the last.
func Spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return kept
}
