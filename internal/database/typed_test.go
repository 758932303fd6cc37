package database_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// trackWith adds a run that has a value as a parameter and in two metrics. It goes on if it has no outcome.
func trackWith(t *testing.T, db *database.DB, value float64, outcome record.Outcome) int64 {
	sweep, err := db.Track("typed", nil)
	testkit.Check(t, err)
	params := param.Values{"lr": value, "model.dropout": value, "act": "it's", "layers": scalar.ListOf(64, 64)}
	run, err := db.TrackRun(sweep, params, nil)
	testkit.Check(t, err)
	event := record.Event{Run: run.ID, Tags: map[string]string{"stage": fmt.Sprint(run.ID)}}
	event.Series = []record.Series{record.PointNow(1, "val_loss", value), record.PointNow(1, "train/top-1", value)}
	if outcome != "" {
		event.End = &record.End{Outcome: outcome}
	}
	testkit.Check(t, db.Write(event))
	return run.ID
}

func matching(t *testing.T, r *database.Reader, typed string) string {
	where, err := r.Condition(t.Context(), typed)
	testkit.Check(t, err)
	ids, err := r.RunIDs(t.Context(), database.Filter{Where: where})
	testkit.Check(t, err)
	return fmt.Sprint(ids)
}

func TestAValueAsItIsShownMatchesUnderItsName(t *testing.T) {
	lab := testkit.NewLab(t)
	db := lab.Open()
	random := rand.New(rand.NewPCG(1, 2))
	values := map[int64]float64{}
	for i := range 90 {
		value := random.Float64() * math.Pow10(random.IntN(24)-12)
		values[trackWith(t, db, value, []record.Outcome{record.Finished, record.Errored, ""}[i%3])] = value
	}
	r := lab.Reader()
	names := []string{"lr", "model.dropout", "params.lr", "val_loss", "train/top-1", `"train/top-1"`, "final.val_loss"}
	for id, value := range values {
		for _, name := range names {
			typed := name + " = " + scalar.Text(value)
			if got := matching(t, r, typed); got != fmt.Sprint([]int64{id}) {
				t.Errorf("%s matches %s, and not run %d", typed, got, id)
			}
		}
	}
	const several = `stage = 7 AND tags.stage = '7' AND act = 'it''s' AND layers = '[64,64]' -- stage`
	if got := matching(t, r, several); got != "[7]" {
		t.Errorf("%s matches %s", several, got)
	}
}

func TestAMistakeInAConditionIsToldInItsOwnWords(t *testing.T) {
	lab := testkit.NewLab(t)
	trackWith(t, lab.Open(), 1, record.Finished)
	for typed, want := range map[string]string{
		"lr <":              "something is missing after “lr <”",
		"(lr < 1":           "something is missing after “(lr < 1”",
		"act = 'relu":       "a quote is not closed",
		"act = relu":        "if it is text, write 'relu'",
		`act = "relu"`:      "if it is text, write 'relu'",
		"val_los < 1":       `did you mean "val_loss"?`,
		"lr = ?":            "write the value itself",
		"1) OR (1":          `near ")"`,
		"lr < 1 ORDER BY 1": `near "ORDER"`,
		"lr < 1; SELECT 1":  "one SQL statement",
	} {
		_, err := lab.Reader().Condition(t.Context(), typed)
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", typed, err, want)
		}
	}
}
