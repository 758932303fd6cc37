//go:build unix

package wandb

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/param"
)

// These tests need the real client.

func TestConfigHoldsTheParameters(t *testing.T) {
	needModule(t, "wandb")
	f := newFixture(t, param.Values{
		"tiny": 1e-5, "huge": 1e21, "whole": 3.0, "seed": int64(1<<53 + 1), "flag": true, "no": "no", "code": "1e5",
		"text": "é\U0001F600 \"a\": {b}\n\\", "a.b.c": 0.5, "a.d": "x", "e": 1.0, "e.f": 2.0,
	})
	f.python("-c", `
import wandb
wandb.init(config={"tiny": 1, "own": 2})
wandb.config.update({"whole": 7})
want = {"tiny": 1e-5, "huge": 1e21, "whole": 3, "seed": 2**53 + 1, "flag": True, "no": "no", "code": "1e5", "own": 2,
        "text": 'é\U0001F600 "a": {b}\n\\', "a": {"b": {"c": 0.5}, "d": "x"}, "e": 1, "e.f": 2}
got = wandb.config.as_dict()
assert got == want and type(got["whole"]) is int, got`)
	for name, value := range f.run.Params {
		f.equal(name, f.params[name], value)
	}
}

// A killed run keeps its points and files, and the program's next start can resume it.
func TestKilledAndResumed(t *testing.T) {
	needModule(t, "wandb")
	f := newFixture(t, nil)
	arrived := make(chan struct{}, 1)
	f.run.Sync = func() error {
		if len(f.points()["loss"]) == 2 && len(arrived) == 0 {
			arrived <- struct{}{}
		}
		return nil
	}
	check(t, f.detach())
	f.attach()
	command := f.command("-c", `
import pathlib, time, wandb
run = wandb.init(resume="auto")
pathlib.Path(run.dir, "model.txt").write_text("half trained")
run.log({"loss": 2})
run.log({"loss": 1})
time.sleep(600)`)
	command.Stderr = &strings.Builder{} // so that Wait waits for the client's own process too
	check(t, command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case <-arrived:
	case err := <-ended:
		t.Fatalf("%v\n%s", err, command.Stderr)
	}
	check(t, command.Process.Signal(syscall.SIGTERM))
	f.equal("how it ended", fmt.Sprint(<-ended), "signal: terminated")
	check(t, f.detach())
	f.equal("points", f.points(), points{"loss": {"0 2", "1 1"}})
	f.expectDoubt("loss", "call wandb.finish()") // which counts only if the program exits as if all were well
	f.expectFile("wandb-files/model.txt", "half trained")

	f.run.Sync = func() error { return nil }
	f.attach()
	f.python("-c", `
import wandb
with wandb.init(resume="auto") as run:
    assert run.resumed
    run.log({"loss": 0.5})`)
	f.equal("points after resuming", f.points(), points{"loss": {"0 2", "1 1", "2 0.5"}})
	f.expectDoubt("loss", "")
}

func TestTheShellCannotLeadPastUs(t *testing.T) {
	needModule(t, "wandb")
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("another server got %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusBadRequest)
	}))
	defer elsewhere.Close()
	key := strings.Repeat("5ec2e", 8)
	home := t.TempDir()
	settings := "[default]\nmode = offline\nanonymous = allow\nbase_url = " + elsewhere.URL +
		"\napi_key = " + key + "\n"
	files := map[string]string{
		".netrc": "machine " + elsewhere.Listener.Addr().String() + "\n  login user\n  password " + key +
			"\nmachine data.example login me password other\n",
		".config/wandb/settings": settings,
		"wandb/settings":         settings,
	}
	for name, content := range files {
		check(t, loopback.Store(home, name, strings.NewReader(content)))
	}
	f := newFixture(t, nil, "HOME="+home, "WANDB_MODE=disabled", "WANDB_DISABLED=true", "WANDB_API_KEY="+key,
		"WANDB_BASE_URL="+elsewhere.URL, "WANDB_HTTP_PROXY="+elsewhere.URL, "WANDB_IDENTITY_TOKEN_FILE=token",
		"WANDB_SERVICE=stale", "http_proxy="+elsewhere.URL, "HTTPS_PROXY="+elsewhere.URL, "no_proxy=", "NO_PROXY=")
	f.moveTo(home)
	f.python("-c", `
import os, sys, requests, wandb
assert requests.utils.get_netrc_auth("http://data.example") == ("me", "other")
assert sys.argv[1] not in open(os.environ["NETRC"]).read() + os.environ["WANDB_API_KEY"]
assert wandb.login()
assert wandb.login(key=sys.argv[1])
with wandb.init() as run:
    run.log({"loss": 1})`, key)

	f.equal("points", f.points(), points{"loss": {"0 1"}})
	f.equal("files at home", len(filesIn(t, home)), len(files))
	for name, content := range files {
		got, _ := os.ReadFile(filepath.Join(home, name))
		f.equal(name, string(got), content)
	}
	for _, folder := range []string{f.run.Folder, filepath.Dir(loopback.Getenv(f.env, "NETRC"))} {
		for _, name := range filesIn(t, folder) {
			if content, _ := os.ReadFile(filepath.Join(folder, name)); strings.Contains(string(content), key) {
				t.Errorf("%s holds the user's key", name)
			}
		}
	}
}

func TestCallsThatWeCannotAnswer(t *testing.T) {
	needModule(t, "wandb")
	f := newFixture(t, nil)
	f.python("-c", `
import json, pathlib, wandb
run = wandb.init(project="p")
calls = {
    "use_artifact": lambda: run.use_artifact("data:latest"),
    "Api.run": lambda: wandb.Api().run("me/p/r"),
    "Api.runs": lambda: list(wandb.Api().runs("me/p")),
    "Api.artifact": lambda: wandb.Api().artifact("me/p/data:v0"),
    "restore": lambda: wandb.restore("model.pt", run_path="me/p/r"),
    "sweep": lambda: wandb.sweep({"method": "grid", "parameters": {"a": {"values": [1]}}}, project="p"),
    "agent": lambda: wandb.agent("me/p/s", function=print, count=1),
}
errors = {}
for name, call in calls.items():
    try:
        call()
        errors[name] = "no error"
    except Exception as error:
        errors[name] = str(error)
pathlib.Path("errors.json").write_text(json.dumps(errors))`)
	written, err := os.ReadFile(filepath.Join(f.run.WorkFolder, "errors.json"))
	check(t, err)
	var messages map[string]string
	check(t, json.Unmarshal(written, &messages))
	f.equal("calls", len(messages), 7)
	for call, message := range messages {
		if !strings.Contains(message, "`capture`") {
			t.Errorf("%s: %s", call, message)
		}
	}
}

func TestOfflineRunsAreReadAtTheEnd(t *testing.T) {
	needModule(t, "wandb")
	f := newFixture(t, param.Values{"lr": 0.5})
	neighbour := newFixture(t, nil)
	neighbour.moveTo(f.run.WorkFolder)
	neighbour.python("-c", `import wandb; wandb.init(mode="offline", dir=".").log({"theirs": 1})`)

	printed, _ := f.python("-c", `
import os, wandb
from expect import expect
for fold, folder in enumerate([None, "."]):
    with wandb.init(mode="offline", dir=folder, name=f"fold-{fold}", config={"lr": 1}) as run:
        run.define_metric("val.loss", step_metric="round")
        for step in range(400):
            run.log({"loss": run.config.lr * step, "note": "x" * 100})
            expect("loss", 400 * fold + step, 0.5 * step)
        run.log({"val": {"loss": float("nan")}, "round": 7})
        expect("val.loss", 7 + fold, "nan")
        run.summary["score"] = fold
        expect("score", fold, fold)
        with open(os.path.join(run.dir, "model.txt"), "w") as file:
            file.write("model")`)
	f.expectPoints(printed)
	f.equal("folds", f.series["loss"].Folds, []int64{0, 400})
	f.equal("config", f.params, param.Values{"lr": 0.5})
	f.equal("the neighbour's points", neighbour.points(), points{"theirs": {"0 1"}})
	neighbour.expectDoubt("theirs", "")
	f.equal("announcements", f.announced, []string{takeOver, readLate})
	f.expectFile("wandb-files-2/model.txt", "model")
}

func TestSaysWhenNothingArrives(t *testing.T) {
	needModule(t, "wandb")
	f := newFixture(t, nil)
	f.python("-c", `import wandb; wandb.init(mode="offline", dir="logs").log({"loss": 1})`)
	f.equal("points", f.points(), points{})
	f.equal("announcements", f.announced, []string{sentNothing})
}

func TestSaysWhenTheClientDropsRows(t *testing.T) {
	needModule(t, "wandb")
	f := newFixture(t, nil)
	f.python("-c", `
import wandb
with wandb.init() as run:
    run.log({"loss": 1}, step=100)
    run.log({"val_loss": 2}, step=1)`)
	f.equal("points", f.points(), points{"loss": {"100 1"}})
	f.equal("announcements", f.announced, []string{takeOver, droppedRows})
}

func TestWorkersShareAFolder(t *testing.T) {
	needModule(t, "wandb")
	shared := t.TempDir()
	t.Run("workers", func(t *testing.T) {
		for _, lr := range []float64{1, 2, 3} {
			t.Run(fmt.Sprint(lr), func(t *testing.T) {
				t.Parallel()
				f := newFixture(t, param.Values{"lr": lr})
				f.moveTo(shared)
				f.python("-c", `import wandb; wandb.init(dir=".").log({"loss": wandb.config.lr})`)
				f.equal("points", f.points(), points{"loss": {fmt.Sprint(0, lr)}})
			})
		}
	})
	if left := filesIn(t, shared); left != nil {
		t.Errorf("the workers left %v", left)
	}
}
