package answer

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// Facts lists what is known of a run, as rows of a name and a text.
func Facts(ctx context.Context, r *database.Reader, run *database.Run) (Table, error) {
	summary, err := r.Summary(ctx, run.ID)
	if err != nil {
		return Table{}, err
	}
	facts := Table{Columns: []string{"field", "value"}}
	add := func(name, text string) { facts.Rows = append(facts.Rows, []any{name, text}) }
	for _, column := range run.Columns {
		switch column {
		case "id", "optimizer", "lr", "batch_size", "epochs", "updates", "loss", "val_loss", "purpose":
			// These are in the title, or among the parameters and final values.
		case "params", "tags":
			for name, literal := range scalar.Fields(run.Text(column)) {
				add(column+"."+name, scalar.Text(scalar.FromLiteral(literal)))
			}
		case "final":
			for _, stats := range summary {
				add(column+"."+stats.Name, finalText(stats))
				if stats.Doubt != "" {
					add("doubt."+stats.Name, stats.Doubt)
				}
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
	if _, err := os.Stat(r.Folder(run.UID)); err == nil {
		add("folder", r.Folder(run.UID))
	}
	if _, err := os.Stat(r.Aside(run.UID)); err == nil {
		add("earlier_folder", r.Aside(run.UID))
	}
	return facts, nil
}

func finalText(stats record.Stats) string {
	text := "not finite"
	if scalar.Finite(stats.Last.Value) {
		text = output.Brief(stats.Last.Value)
	}
	if stats.Source == "" {
		return text
	}
	return text + ", " + Provenance(stats)
}

// Provenance says where a series came from, as in "from its output: val_loss=0.25".
func Provenance(stats record.Stats) string {
	text := "from " + string(stats.Source)
	if stats.Source == record.Output {
		text = "from its output"
	}
	if len(stats.Folds) > 1 {
		text = fmt.Sprintf("the mean of %d folds %s", len(stats.Folds), text)
		if stats.Source == record.Output && stats.Line != "" {
			text += ", which ends with"
		}
	}
	if stats.Line != "" {
		text += ": " + words.Line(stats.Line)
	}
	return text
}
