package objective

import "strings"

// GoalOf returns the goal that a metric's name implies, or "" if it implies none.
func GoalOf(metric string) Goal {
	name := strings.ToLower(metric)
	switch {
	case strings.Contains(name, "loss"), strings.Contains(name, "error"), strings.Contains(name, "rmse"):
		return Minimize
	case strings.Contains(name, "acc"):
		return Maximize
	}
	return ""
}
