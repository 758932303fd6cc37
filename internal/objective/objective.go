// Package objective decides what a sweep optimizes, and what a run's points make of its status and score.
package objective

// A Goal says which way a metric is better.
type Goal string

// The goals.
const (
	Minimize Goal = "minimize"
	Maximize Goal = "maximize"
)
