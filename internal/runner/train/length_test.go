package train_test

import (
	"fmt"
	"testing"
)

func TestRunsThatCountUpdatesArePrunedAndResumed(t *testing.T) {
	// An epoch has 3 updates, so the tenth is cut short.
	const text = "updates = 28\n" + hundredRows + "schedule = 'cosine'\nlr = { min = 1e-3, max = 0.1, count = 9 }\n"
	pruned := start(t, text+"[prune]\nfirst = 3\neta = 3", 1)
	want := [][]any{{int64(3), "pruned", int64(6)}, {int64(9), "pruned", int64(2)}, {int64(10), "completed", int64(1)}}
	expectSame(t, "ends", want, pruned.Rows(`SELECT steps, status, count(*) FROM runs GROUP BY 1, 2`))

	const ends = `SELECT lr, final ->> 'val_loss' FROM runs WHERE status = 'completed'`
	winner := pruned.Rows(ends)
	expectSame(t, "the winner", start(t, text, 1).Rows(fmt.Sprint(ends, " AND lr = ", winner[0][0])), winner)
}

func TestEachConfigMayHaveItsOwnUpdates(t *testing.T) {
	for _, params := range []string{
		"[[configs]]\nupdates = 5\n[[configs]]\nupdates = 7",
		"optimizer = ['sgd', 'adam']\n[when.optimizer.sgd]\nupdates = 5\n[when.optimizer.adam]\nupdates = 7",
		"optimizer = ['sgd', 'adam']\nupdates = 7\n[when.optimizer.sgd]\nupdates = 5",
	} {
		got := start(t, hundredRows+params, 1).Rows(`SELECT steps FROM runs ORDER BY 1`)
		expectSame(t, params, [][]any{{int64(2)}, {int64(3)}}, got)
	}
}
