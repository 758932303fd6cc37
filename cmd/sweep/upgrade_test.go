//go:build linux

package main

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
)

// format1Desk holds a project as the release of format 1 left it.
func format1Desk(t *testing.T) *desk {
	d := newDesk(t)
	testkit.Check(t, os.CopyFS(d.folder, os.DirFS("../../internal/database/testdata/format-1")))
	return d
}

func TestFormat1RunsNothingAgainAndReplays(t *testing.T) {
	d := format1Desk(t)
	for _, file := range []string{"grid.toml", "bayes.toml", "beale.toml"} {
		d.expectContains(d.sweep("start", file), " 0 to do")
	}
	withFailedRuns := d.exits(1, d.launchSweep("start", "program.toml"))
	d.expectContains(withFailedRuns, " 0 to do")
	ids := d.sweep("sql", "--format", "csv",
		`SELECT max(id) FROM runs WHERE status = 'completed' AND command IS NULL AND version IS NULL
			AND sweep != 'table' GROUP BY sweep`)
	replayed := strings.Fields(ids)[1:]
	if len(replayed) != 3 {
		t.Fatal("want a run of each sweep on built-in data, got", replayed)
	}
	for _, id := range replayed {
		d.expectContains(d.sweep("replay", id), "match")
	}
	d.expectContains(d.sweep("show", "91", "--log"), d.read("sweep.db-runs/76351713/91.log"))
}

// The table has a column of categories, whose inputs format 1 standardized.
func TestRunsOnATableThatIsPreparedDifferentlyStayApart(t *testing.T) {
	d := format1Desk(t)
	d.expectContains(d.exits(1, d.launchSweep("replay", "89")), "table.csv is now prepared differently")
	d.expectContains(d.sweep("start", "table.toml"), " 2 to do")
	ranked := d.sweep("best", "--sweep", "table")
	d.expectContains(ranked, "linear on table.csv:")
	d.expectContains(ranked, "linear on table.csv#2:")
}

func TestAnUpgradeThatIsKilledLeavesOneFormatOrTheOther(t *testing.T) {
	calm := format1Desk(t)
	began := time.Now()
	calm.sweep("start", "beale.toml")
	longestLife := time.Since(began)

	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		d := format1Desk(t)
		c := d.launchSweep("start", "beale.toml")
		time.Sleep(time.Duration(random.Int64N(int64(longestLife))))
		_ = c.Process.Kill() // it may have finished
		_ = c.Wait()
		d.sweep("list")
		d.expectSameAs(calm)
	}
}

func TestAReadOnlyCopyOfFormat1CanBeRead(t *testing.T) {
	want := format1Desk(t).sweep("best", "--sweep", "grid")
	d := format1Desk(t)
	before := d.read("sweep.db")
	if got := d.sweepReadOnly("best", "--sweep", "grid"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if d.read("sweep.db") != before {
		t.Error("the file has changed")
	}
}
