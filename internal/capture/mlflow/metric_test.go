package mlflow

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestTheLatestPointIsMLflowsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var points []point
		for time, step := range rapid.SliceOfN(rapid.Int64Range(-1, 2), 1, 12).Draw(t, "steps") {
			points = append(points, point{step: step, time: int64(time), value: rapid.Float64().Draw(t, "value")})
		}
		want := slices.MaxFunc(points, func(a, b point) int {
			return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.time, b.time))
		})
		var m metric
		stored := map[int64]point{}
		arriving := rapid.Permutation(points).Draw(t, "order")
		for part := range slices.Chunk(arriving, rapid.IntRange(1, 4).Draw(t, "batch size")) {
			var logged []wirePoint
			for _, p := range part {
				logged = append(logged, p.wire("m"))
			}
			changed := m.add("m", logged)
			if changed.replaces {
				clear(stored)
			}
			for _, p := range changed.points {
				stored[p.step] = p
			}
		}
		if got := m.last(); got.time != want.time || got.value != want.value {
			t.Fatalf("got %v, want %v", got, want)
		}
		differs := func(p point) bool { return stored[p.step] != p }
		if len(stored) != len(m.points) || slices.ContainsFunc(m.points, differs) {
			t.Fatalf("the changes add up to %v, not %v", stored, m.points)
		}
	})
}

func TestPointsKeepTheirTimesAndPlaces(t *testing.T) {
	underBoth(t, func(c *client) {
		id := c.start("a")
		for _, p := range []point{{step: 2, time: 3001, value: 0.1}, {step: 0, time: 4002, value: 0.9}} {
			c.log(id, "loss", p)
		}
		for _, p := range []point{{time: 20, value: 2}, {time: 30, value: 1}, {time: 10, value: 3}} {
			c.log(id, "stepless", p)
		}
		c.end(id)
		latest := c.get(id).Data.Metrics
		c.equal([]any{*latest[0].Value, *latest[0].Timestamp, *latest[1].Value}, "[0.1 3001 1]")
		c.stop()
		c.Expect(`SELECT step, value, time FROM metrics ORDER BY name, step`,
			"[[0 0.9 4.002] [2 0.1 3.001] [0 3 0.01] [1 2 0.02] [2 1 0.03]]")
	})
}

func TestCountingGoesOnUnderANewServer(t *testing.T) {
	lab := testkit.NewLab(t)
	c := served(lab)
	id := c.start("a")
	c.log(id, "stepless", point{time: 1, value: 3}, point{time: 2, value: 2})
	c.log(id, "numbered", point{step: 1, time: 1, value: 2})
	c.stop()
	c = served(lab)
	c.log(id, "stepless", point{time: 3, value: 1})
	c.log(id, "numbered", point{time: 3, value: 9})
	c.end(id)
	c.Expect(`SELECT status = 'running', final FROM runs`, `[[0 {"stepless":1,"numbered":2}]]`)
	c.Expect(curveQuery("stepless"), "[[0 3] [1 2] [2 1]]")
}

func TestHistoryIsPaged(t *testing.T) {
	const length = 2*historyChunk + 1
	var points []point
	for i := range int64(length) {
		points = append(points, point{step: 3*i - 30, time: i, value: float64(i)})
	}
	underBoth(t, func(c *client) {
		id := c.start("a")
		c.log(id, "m", points...)
		for size, wantPages := range map[int]int{0: 1, historyChunk: 3, historyChunk + 1: 2, length: 1} {
			var got []point
			token := ""
			pages := 0
			for pages == 0 || token != "" {
				path := fmt.Sprintf("metrics/get-history?run_id=%s&metric_key=m&max_results=%d&page_token=", id, size)
				page := c.call(path+token, nil)
				for _, w := range page.Metrics {
					got = append(got, point{step: int64(w.Step), time: int64(*w.Timestamp), value: float64(*w.Value)})
				}
				token = page.NextPageToken
				pages++
			}
			if pages != wantPages || !slices.Equal(got, points) {
				c.Errorf("pages of %d: %d points in %d pages", size, len(got), pages)
			}
		}
	})
}
