package mlflow

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// A client calls an endpoint that writes to a real database.
type client struct {
	*testkit.Lab
	address string
	env     []string
	stop    func() // after it, all is in the database

	mutex     sync.Mutex
	db        *database.DB
	run       int64
	announced []string
}

// served returns the client of a Server.
func served(lab *testkit.Lab) *client {
	endpoint := NewServer(lab.Context(), lab.Path)
	server := httptest.NewServer(endpoint)
	c := &client{Lab: lab, address: server.URL, env: []string{"MLFLOW_TRACKING_URI=" + server.URL}}
	c.stop = sync.OnceFunc(func() {
		server.Close()
		testkit.Check(lab, endpoint.Close())
	})
	lab.Cleanup(c.stop)
	return c
}

// attached returns the client of a Source, as the program of a tracked run.
func attached(lab *testkit.Lab, folder string, env ...string) *client {
	c := &client{Lab: lab, db: lab.Open()}
	sweep, err := c.db.Track("test", nil)
	testkit.Check(lab, err)
	tracked, err := c.db.TrackRun(sweep, nil, nil)
	testkit.Check(lab, err)
	c.run = tracked.ID
	source := &Source{}
	added, detach, err := source.Attach(capture.Run{
		Folder: folder, Env: env, Sink: c, Announce: c.announce,
		Sync: func() error { return nil },
	})
	testkit.Check(lab, err)
	c.env = append(env, added...)
	c.address = loopback.Getenv(added, "MLFLOW_TRACKING_URI")
	c.stop = sync.OnceFunc(func() {
		testkit.Check(lab, detach())
		testkit.Check(lab, source.Close())
		testkit.Check(lab, c.db.Write(record.Event{Run: c.run, End: new(record.EndOf(nil))}))
	})
	lab.Cleanup(c.stop)
	return c
}

func attachedAnew(t *testing.T, env ...string) *client {
	return attached(testkit.NewLab(t), t.TempDir(), env...)
}

// underBoth runs a test against a Server and against a Source.
func underBoth(t *testing.T, test func(*client)) {
	t.Run("serve", func(t *testing.T) { test(served(testkit.NewLab(t))) })
	t.Run("track", func(t *testing.T) { test(attachedAnew(t)) })
}

func (c *client) Report(series ...record.Series) { c.write(record.Event{Run: c.run, Series: series}) }

func (c *client) Note(params param.Values, tags map[string]string) {
	c.write(record.Event{Run: c.run, Logged: params, Tags: tags})
}

func (c *client) write(event record.Event) {
	if err := c.db.Write(event); err != nil {
		c.Error(err)
	}
}

func (c *client) announce(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.announced = append(c.announced, text)
}

// An answer holds the fields that tests look at.
type answer struct {
	status        int
	Message       string
	ExperimentID  string `json:"experiment_id"`
	NextPageToken string `json:"next_page_token"`
	Run           runAnswer
	Runs          []runAnswer
	Metrics       []wirePoint
}

type runAnswer struct {
	Info struct {
		ID         string `json:"run_id"`
		Name       string `json:"run_name"`
		Experiment string `json:"experiment_id"`
		Status     string
	}
	Data struct {
		Metrics      []wirePoint
		Params, Tags []pair
	}
}

// try posts a body, or else gets the path.
func (c *client) try(path string, body any) answer {
	c.Helper()
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	text, err := json.Marshal(body)
	testkit.Check(c, err)
	request, err := http.NewRequest(method, c.address+trackingPath+path, strings.NewReader(string(text)))
	testkit.Check(c, err)
	response, err := http.DefaultClient.Do(request)
	testkit.Check(c, err)
	defer response.Body.Close()
	text, err = io.ReadAll(response.Body)
	testkit.Check(c, err)
	result := answer{status: response.StatusCode}
	testkit.Check(c, json.Unmarshal(text, &result))
	return result
}

func (c *client) call(path string, body any) answer {
	c.Helper()
	result := c.try(path, body)
	if result.status != http.StatusOK {
		c.Fatalf("%s: %d %s", path, result.status, result.Message)
	}
	return result
}

func (c *client) refuses(path string, body any, message string) {
	c.Helper()
	result := c.try(path, body)
	if result.status/100 != 4 || !strings.Contains(result.Message, message) {
		c.Errorf("%s %v: got %d %q, want an error with %q", path, body, result.status, result.Message, message)
	}
}

func (c *client) start(name string, tags ...pair) string {
	c.Helper()
	return c.call("runs/create", object{"run_name": name, "tags": tags}).Run.Info.ID
}

func (c *client) end(id string) {
	c.Helper()
	c.call("runs/update", object{"run_id": id, "status": finished})
}

func (c *client) log(id, key string, points ...point) {
	c.Helper()
	var metrics []wirePoint
	for _, p := range points {
		metrics = append(metrics, p.wire(key))
	}
	c.call("runs/log-batch", object{"run_id": id, "metrics": metrics})
}

func (c *client) logParams(id string, params map[string]string) {
	c.Helper()
	c.call("runs/log-batch", object{"run_id": id, "params": pairsOf(params)})
}

func (c *client) get(id string) runAnswer {
	c.Helper()
	return c.call("runs/get?run_id="+id, nil).Run
}

func (c *client) equal(got, want any) {
	c.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		c.Errorf("\n got %v\nwant %v", got, want)
	}
}

func curveQuery(name string) string {
	return `SELECT step, value FROM metrics WHERE name = '` + name + `' ORDER BY run_id, step`
}

// python runs a script of testdata on the real client, and returns its standard output.
func (c *client) python(script string) []byte {
	c.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", script))
	testkit.Check(c, err)
	var stderr strings.Builder
	command := exec.Command("python", path)
	command.Dir = c.TempDir()
	command.Env = append(os.Environ(), "MLFLOW_DISABLE_TELEMETRY=true", "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT=true")
	command.Env = append(command.Env, c.env...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		c.Fatalf("%s: %v\n%s\n%s", script, err, output, stderr.String())
	}
	return output
}

func needPython(t *testing.T, modules ...string) {
	const check = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
	testkit.Need(t, append([]string{"python", "-c", check, "mlflow"}, modules...)...)
}
