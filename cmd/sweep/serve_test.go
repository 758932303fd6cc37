package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// serve starts the server on a free port of this machine, and returns its address.
func (d *desk) serve() (address string, c *child) {
	c = d.launchSweep("serve", "--addr", "127.0.0.1:0")
	d.untilPrinted(c, "MLflow")
	return regexp.MustCompile(`http://[\d.:]+`).FindString(c.String()), c
}

// request takes the name and the value of each header.
func (d *desk) request(method, address, body string, headers ...string) (status int, answer string) {
	d.Helper()
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	testkit.Check(d, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	testkit.Check(d, err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestPagesAnswerAndKeepTextAsText(t *testing.T) {
	const name = `<script>alert(1)</script>`
	d := newDesk(t, "s.toml", `name = "`+name+`"
		command = ["sh", "-c", "echo '<img src=x>'; echo loss={lr}"]
		params = { lr = [1, 2, 3], optimizer = ["<img src=x>", "=1+1"], "<img src='y'>" = [1, 2] }`)
	address, _ := d.serve()
	status, page := d.request("GET", address, "")
	if status != http.StatusOK || d.read("sweep.db") != "" {
		t.Errorf("without a database: %d %s", status, page)
	}
	d.expectContains(page, "Nothing has been recorded")
	for _, path := range []string{"/", "/api/2.0/mlflow/runs/create"} {
		status, _ := d.request("POST", address+path, "{}", "Origin", "http://other.example")
		if status != http.StatusForbidden {
			t.Errorf("%s from another site: %d", path, status)
		}
	}

	d.sweep("start", "s.toml")
	pathsByStatus := map[int][]string{
		http.StatusOK: {
			"/",
			"/sweep?name=" + name,
			"/runs?sort=params.<img%20src='y'>&desc=1",
			"/run?id=1",
			"/overlay?run=1&run=2",
			"/part/compare?name=" + name,
			"/part/figure?kind=curves",
			"/part/figure?kind=heatmap",
			"/part/figure?kind=importance",
			"/part/figure?kind=sensitivity",
			"/part/figure?kind=budget",
			"/part/figure?kind=parallel",
			"/part/figure?kind=slice&x=optimizer",
			"/part/curves?run=1&run=2&metric=loss",
			"/part/runs?name=" + name,
			"/part/columns",
			"/part/log?id=1&find=img",
			"/report?name=" + name,
			"/sql?q=SELECT+*+FROM+runs",
		},
		http.StatusNotFound:   {"/sweep?name=<img>", "/run?id=99", "/overlay?run=1)"},
		http.StatusBadRequest: {"/runs?where=<img", "/sql?q=DELETE+FROM+run"},
	}
	for want, paths := range pathsByStatus {
		for _, path := range paths {
			status, page := d.request("GET", address+path, "")
			page = strings.Replace(page, `<img src="/static/`, "", 1)
			if status != want || strings.Contains(page, "<img") || strings.Contains(page, name) {
				t.Errorf("%s: %d\n%s", path, status, page)
			}
		}
	}

	const endless = "?q=WITH+RECURSIVE+n(i)+AS+(SELECT+1+UNION+ALL+SELECT+i%2B1+FROM+n)+SELECT+"
	for path, want := range map[string]string{
		"/sql.csv?q=SELECT+max(optimizer)+AS+o+FROM+runs": "o\n'=1+1\n",
		"/sql" + endless + "i+FROM+n":                     "Only the first rows are shown: 1,000",
		"/sql.csv" + endless + "i+FROM+n":                 "limit of 1000000 rows",
		"/sql" + endless + "max(i)+FROM+n":                "longer than the limit",
	} {
		_, page := d.request("GET", address+path, "")
		d.expectContains(page, want)
	}
}

func TestTheEndpointKeepsWhatItAcknowledged(t *testing.T) {
	d := newDesk(t)
	address, server := d.serve()
	call := func(want int, method, path, body string) {
		t.Helper()
		status, answer := d.request(method, address+"/api/2.0/"+path, body)
		if status != want {
			t.Errorf("%s: %d %s", path, status, answer)
		}
		if want != http.StatusOK {
			d.expectContains(answer, "error_code")
		}
	}
	call(404, "GET", "mlflow/runs/get?run_id=1", "")
	call(200, "POST", "mlflow/runs/create", `{"experiment_id": "0"}`)
	call(200, "POST", "mlflow/runs/log-batch",
		`{"run_id": "1", "metrics": [{"key": "loss", "value": "Infinity", "step": "5"}]}`)
	call(400, "POST", "mlflow/runs/log-batch", `{"run_id": "1", "metrics": [{"key": "loss", "value": "high"}]}`)
	call(404, "POST", "mlflow/registered-models/create", `{}`)
	call(200, "PUT", "mlflow-artifacts/artifacts/1/a/b.txt", "kept")
	call(400, "PUT", "mlflow-artifacts/artifacts/1/..%2f..%2f..%2fescaped", "x")
	folders, _ := filepath.Glob(d.Path + "-runs/*/1")
	testkit.Check(t, os.Symlink(d.folder, filepath.Join(folders[0], "link")))
	call(400, "PUT", "mlflow-artifacts/artifacts/1/link/escaped", "x")
	call(404, "GET", "mlflow-artifacts/artifacts/1/link/sweep.db", "")
	if d.read("escaped") != "" {
		t.Error("an upload left the run's folder")
	}
	d.signal(server, os.Kill, endedBySignal)
	d.expect(`SELECT sweep, status, step, h.loss FROM runs JOIN history h ON run_id = id`, "[[Default failed 5 +Inf]]")

	address, _ = d.serve()
	call(200, "POST", "mlflow/runs/log-metric", `{"run_id": "1", "key": "loss", "value": 0.5, "step": 6}`)
	call(200, "POST", "mlflow/runs/update", `{"run_id": "1", "status": "FINISHED"}`)
	d.expect(`SELECT status, steps, loss FROM runs`, "[[completed 2 0.5]]")
}

const mlflowClientScript = `
import math, mlflow
client = mlflow.MlflowClient()
experiment = mlflow.set_experiment("by hand")
codes = {"python": "3.10", "commit": "1234e56", "agent": "007", "long": "12345678901234567890"}
for lr in (0.1, 0.2, 0.3):
    with mlflow.start_run(run_name=f"lr {lr}") as run:
        mlflow.log_params({"lr": lr, "fast": True, **codes})
        for step in range(3):
            mlflow.log_metric("val_loss", math.nan if lr == 0.3 else lr / (step + 1), step=step)
        mlflow.log_text("hello", "notes/a.txt")
ids = [experiment.experiment_id]
found = client.search_runs(ids, "metrics.val_loss < 1 and params.fast = 'True'", order_by=["metrics.val_loss DESC"])
assert [r.info.run_name for r in found] == ["lr 0.2", "lr 0.1"], found
assert codes.items() <= found[0].data.params.items(), found[0].data.params
page = client.search_runs(ids, max_results=2, order_by=["metrics.val_loss"])
rest = client.search_runs(ids, max_results=2, order_by=["metrics.val_loss"], page_token=page.token)
assert [r.info.run_name for r in page + rest] == ["lr 0.1", "lr 0.2", "lr 0.3"] and not rest.token, rest
assert [m.value for m in client.get_metric_history(found[1].info.run_id, "val_loss")] == [0.1, 0.05, 0.1 / 3]
assert math.isnan(client.get_run(run.info.run_id).data.metrics["val_loss"])
assert mlflow.artifacts.load_text(run.info.artifact_uri + "/notes/a.txt") == "hello"
try:
    client.create_registered_model("m")
    raise SystemExit("no error")
except mlflow.MlflowException as error:
    assert "sweep answers" in str(error), error
`

func TestMLflowClientAgainstServe(t *testing.T) {
	testkit.Need(t, "python", "-c", "import mlflow, sklearn")
	d := newDesk(t, "client.py", mlflowClientScript)
	address, _ := d.serve()
	d.env = []string{"MLFLOW_TRACKING_URI=" + address}
	d.exits(0, d.launch("python", "client.py"))
	script, _ := filepath.Abs("../../examples/mlflow/train.py")
	d.exits(0, d.launch("python", script))
	d.expect(`SELECT sweep, lr, status, val_loss < 0.1 FROM runs`,
		"[[by hand 0.1 completed 1] [by hand 0.2 completed 1] [by hand 0.3 diverged 0] [wine <nil> completed 1]]")
}
