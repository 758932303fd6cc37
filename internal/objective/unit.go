package objective

import (
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// WorkItem stands for any piece of work in the unit of a speed, as in it/s and ms/it.
const WorkItem = "it"

// doubtSpeed returns "" unless the goal seeks the slowest run, which its user is unlikely to want.
// A speed is recorded in the form that suits the goal, so the goal has changed since.
func (o Objective) doubtSpeed(stats record.Stats) string {
	seeksSlowest := o.Goal == Minimize && stats.Unit == WorkItem+"/s" ||
		o.Goal == Maximize && strings.HasSuffix(stats.Unit, "/"+WorkItem)
	if !seeksSlowest || GoalOf(stats.Name) != "" {
		return ""
	}
	return fmt.Sprintf("%s is recorded in %s, so to %s it would pick the slowest run: %s; set the other goal",
		stats.Name, stats.Unit, o.Goal, scalar.Literal(stats.Line))
}
