package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// logNames logs a run in which each point has a name of its own.
func (d *desk) logNames(address string, names int, stepOf func(int) int) {
	const batch = 1000
	const api = "/api/2.0/mlflow/runs/"
	_, answer := d.request("POST", address+api+"create", `{"experiment_id":"0"}`, "Content-Type", "application/json")
	var created struct {
		Run struct {
			Info struct {
				ID string `json:"run_id"`
			}
		}
	}
	testkit.Check(d, json.Unmarshal([]byte(answer), &created))
	for first := 0; first < names; first += batch {
		var points []string
		for i := first; i < first+batch; i++ {
			points = append(points, fmt.Sprintf(`{"key":"m%d","value":1,"step":%d,"timestamp":1}`, i, stepOf(i)))
		}
		body := fmt.Sprintf(`{"run_id":%q,"metrics":[%s]}`, created.Run.Info.ID, strings.Join(points, ","))
		d.request("POST", address+api+"log-batch", body, "Content-Type", "application/json")
	}
}

func TestAHistoryOfEmptyCellsIsRefused(t *testing.T) {
	const names = 4000
	d := newDesk(t)
	address, _ := d.serve()
	d.logNames(address, names, func(i int) int { return i })
	d.logNames(address, names, func(int) int { return 7 })
	d.untilSQL(fmt.Sprintf("(SELECT count(*) FROM metrics) = %d", 2*names))

	refusal := d.exits(1, d.launchSweep("show", "1", "--format", "csv"))
	d.expectContains(refusal, "FROM metrics WHERE run_id = 1")
	d.expectContains(d.sweep("show", "2", "--format", "csv"), "\n7"+strings.Repeat(",1", names)+"\n")
}
