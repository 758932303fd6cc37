package analysis

import "testing"

func TestASampleOfAGridHasEveryValueOfItsFastestAxis(t *testing.T) {
	const values = 10
	grid := make([]int, 10_000)
	for i := range grid {
		grid[i] = i % values
	}
	for _, n := range []int{100, 400, 1000} {
		counts := make([]int, values)
		for _, value := range sample(grid, n) {
			counts[value]++
		}
		for value, count := range counts {
			if count < n/values/2 {
				t.Errorf("%d of a sample of %d have the value %d", count, n, value)
			}
		}
	}
}
