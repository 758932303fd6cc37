package answer

import (
	"encoding/json"
	"math"
	"os"

	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
)

// Facts lists what is known of a run, as rows of a name and a text.
func Facts(r *store.Reader, run *store.Run) Table {
	facts := Table{Columns: []string{"field", "value"}}
	add := func(name, text string) { facts.Rows = append(facts.Rows, []any{name, text}) }
	for _, column := range run.Columns {
		switch column {
		case "id", "optimizer", "lr", "batch_size", "epochs", "loss", "val_loss":
			// These are in the title, or among the parameters and final values.
		case "params", "tags":
			for name, literal := range scalar.Fields(run.Text(column)) {
				add(column+"."+name, scalar.Text(scalar.FromLiteral(literal)))
			}
		case "final":
			for name, literal := range scalar.Fields(run.Text(column)) {
				add(column+"."+name, finalText(literal))
			}
		case "command":
			var command []string
			if err := json.Unmarshal([]byte(run.Text(column)), &command); err == nil && len(command) > 0 {
				add(column, words.Shell(command...))
			}
		default:
			// The view gives +Inf for a loss that cannot be ranked.
			if value := run.Get(column); value != nil && value != "" && value != math.Inf(1) {
				add(column, output.Brief(value))
			}
		}
	}
	if _, err := os.Stat(r.Folder(run.ID)); err == nil {
		add("folder", r.Folder(run.ID))
	}
	return facts
}

func finalText(literal string) string {
	if literal == notFinite {
		return "not finite"
	}
	return output.Brief(scalar.FromLiteral(literal))
}
