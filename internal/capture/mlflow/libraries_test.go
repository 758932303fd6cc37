package mlflow

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

var update = flag.Bool("update", false, "record the real client's requests anew")

// libraries names the scripts of testdata, and what they import. Each ends by printing the library's own curves.
var libraries = map[string][]string{
	"with_log_model":    {"sklearn"},
	"with_xgboost":      {"xgboost", "sklearn"},
	"with_lightning":    {"lightning"},
	"with_transformers": {"transformers", "accelerate"},
}

// A recording is the calls about runs that a script made, and the steps and values that it holds to be true.
type recording struct {
	Calls []recordedCall
	Truth map[string][][2]float64
}

type recordedCall struct {
	Path string
	Body json.RawMessage
}

// recordedRun stands for the id of a recording's one run.
const recordedRun = "RUN"

func recordingPath(name string) string { return filepath.Join("testdata", name+".json") }

func (c *client) expectTruth(truth map[string][][2]float64) {
	c.stop()
	if len(truth) == 0 {
		c.Error("the script gave no curves")
	}
	for name, points := range truth {
		c.equal(c.Rows(curveQuery(name)), points)
	}
	c.Expect(`SELECT count(*) FROM series WHERE doubt IS NOT NULL`, "[[0]]")
}

func TestRecordedLibrariesGiveTheirOwnCurves(t *testing.T) {
	for name := range libraries {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(recordingPath(name))
			testkit.Check(t, err)
			var recorded recording
			testkit.Check(t, json.Unmarshal(text, &recorded))
			underBoth(t, func(c *client) {
				id := c.start(name)
				for _, call := range recorded.Calls {
					body := bytes.ReplaceAll(call.Body, []byte(`"`+recordedRun+`"`), []byte(`"`+id+`"`))
					c.call(call.Path, json.RawMessage(body))
				}
				c.expectTruth(recorded.Truth)
			})
		})
	}
}

func TestRealLibrariesGiveTheirOwnCurves(t *testing.T) {
	for name, modules := range libraries {
		t.Run(name, func(t *testing.T) {
			needPython(t, modules...)
			c := attachedAnew(t)
			var recorded recording
			proxy := c.recordInto(&recorded)
			lines := bytes.Split(bytes.TrimSpace(c.python(name+".py")), []byte("\n"))
			proxy.Close()
			testkit.Check(t, json.Unmarshal(lines[len(lines)-1], &recorded.Truth))
			c.expectTruth(recorded.Truth)
			if *update {
				text, err := json.Marshal(recorded)
				testkit.Check(t, err)
				text = bytes.ReplaceAll(text, []byte(`{"Path"`), []byte("\n"+`{"Path"`))
				testkit.Check(t, os.WriteFile(recordingPath(name), append(text, '\n'), 0o666))
			}
		})
	}
}

// recordInto puts a proxy before the client's endpoint.
func (c *client) recordInto(recorded *recording) *httptest.Server {
	target, err := url.Parse(c.address)
	testkit.Check(c, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	kept := []string{"runs/log-batch", "runs/log-metric", "runs/log-parameter", "runs/update"}
	var mutex sync.Mutex
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var q request
		path := strings.TrimPrefix(r.URL.Path, trackingPath)
		if slices.Contains(kept, path) && json.Unmarshal(body, &q) == nil {
			call := recordedCall{Path: path, Body: bytes.ReplaceAll(body, []byte(q.RunID), []byte(recordedRun))}
			mutex.Lock()
			recorded.Calls = append(recorded.Calls, call)
			mutex.Unlock()
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		forward.ServeHTTP(w, r)
	}))
	c.Cleanup(proxy.Close)
	c.env = append(c.env, "MLFLOW_TRACKING_URI="+proxy.URL)
	return proxy
}

func TestTheRealClientGetsMLflowsOwnAnswers(t *testing.T) {
	needPython(t, "sklearn", "pandas")
	underBoth(t, func(c *client) { c.equal(string(c.python("scenarios.py")), "all pass\n") })
}

func TestAScriptsOwnTrackingURIIsNamed(t *testing.T) {
	needPython(t)
	c := attachedAnew(t)
	c.python("own_uri.py")
	c.stop()
	c.equal(c.announced, []string{ownServer})
}
