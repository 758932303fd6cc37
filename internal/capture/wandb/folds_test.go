package wandb

import "testing"

func TestAFoldThatIsLoggedWithinOneRun(t *testing.T) {
	for name, c := range map[string]struct {
		rows  []string
		folds []int64
		doubt string
	}{
		"in each row": {
			rows:  []string{`"fold":0,"loss":4`, `"fold":0,"loss":3`, `"fold":1,"loss":2`, `"fold":1,"loss":1`},
			folds: []int64{0, 2},
		},
		"ahead":    {rows: []string{`"fold":1`, `"loss":4`, `"loss":3`, `"fold":2`, `"loss":2`}, folds: []int64{1, 4}},
		"only one": {rows: []string{`"fold":3,"loss":4`, `"loss":3`}},
		"behind":   {rows: []string{`"loss":4`, `"fold":1`, `"loss":2`, `"fold":2`}, doubt: "fold"},
		"outside":  {rows: []string{`"fold":0,"loss":4`, `"fold":1,"loss":2`, `"loss":9`}, doubt: "fold"},
		"in turns": {
			rows:  []string{`"fold":0,"loss":4`, `"fold":1,"loss":3`, `"fold":0,"loss":2`, `"fold":1,"loss":1`},
			doubt: "fold",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, nil)
			f.upsert("a", "", "{}")
			for i, row := range c.rows {
				f.log("a", i, row)
			}
			f.complete("a")
			check(t, f.detach())
			f.expectDoubt("loss", c.doubt)
			f.equal("folds", f.series["loss"].Folds, c.folds)
		})
	}
}
