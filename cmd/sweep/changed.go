package main

import (
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/tasks"
)

// whatChanged says how a problem's data differs from that of an earlier one.
func whatChanged(now *engine.Problem, earlier *database.Problem) string {
	difference := tasks.Compare(now.Fingerprint, earlier.Fingerprint)
	if !difference.InValues {
		return fmt.Sprintf("%s is now prepared differently (in %s)",
			now.Data, strings.Join(difference.InPreparation, ", and in "))
	}
	return fmt.Sprintf("%s is now prepared differently, or its values have changed", now.Data)
}
