package wandb

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

var update = flag.Bool("update", false, "record the real client's requests in testdata")

// A script is a file in testdata, which is run on the real client, and replayed from its recording.
type script struct {
	name   string
	module string // that it needs besides wandb
	params param.Values
	check  func(f *fixture)
}

var scripts = []script{
	{
		name:   "plain",
		module: "PIL",
		params: param.Values{"lr": 1e-5, "epochs": 2.0, "opt.name": "adam"},
		check:  checkPlain,
	},
	{name: "axes"},
	{name: "folds", check: func(f *fixture) {
		f.equal("folds of a curve", f.series["val_loss"].Folds, []int64{0, 2, 4})
		f.equal("folds of a summary", f.series["score"].Folds, []int64{0, 1, 2})
	}},
	{name: "resume", check: func(f *fixture) { f.equal("folds", len(f.series["loss"].Folds), 0) }},
	{name: "children"},
	{name: "with_lightning", module: "lightning", check: func(f *fixture) { f.equal("width", f.params["width"], 2.0) }},
	{name: "with_transformers", module: "transformers"},
}

func checkPlain(f *fixture) {
	f.equal("config", f.params, param.Values{
		"lr": 1e-5, "epochs": 2.0, "opt.name": "adam", "opt.decay": 0.5, "layers": "[8,4]", "later": true,
	})
	f.equal("tags", f.tags, map[string]string{"wandb.name": "first try", "wandb.notes": "a note", "wandb.tags": "a,b"})
	f.equal("announcements", len(f.announced), 2) // the other is about the summary of loss
	f.expectFile("wandb-files/saved.txt", "saved")
	f.expectFile("wandb-files/media/images/picture*.png", "PNG")
	f.expectFile("wandb-files/media/table/table*.json", `"picture"`)
	f.expectFile("wandb-files/artifacts/model/v0/sub/weights 1.txt", "weights 0")
	f.expectFile("wandb-files/artifacts/model/v1/sub/weights 1.txt", "weights 1")
}

func (s script) verify(f *fixture, printed string) {
	f.Helper()
	f.expectPoints(printed)
	f.equal("first announcement", f.announced[0], takeOver)
	if s.check != nil {
		s.check(f)
	}
}

func needModule(t *testing.T, name string) {
	t.Helper()
	testkit.Need(t, "python", "-c", "import importlib.util as u; assert u.find_spec('"+name+"')")
}

// bannerLine matches the client's greeting and its closing summary.
var bannerLine = regexp.MustCompile(`Tracking run|Syncing run|logged in|Run history|Run summary`)

func TestScriptsOnTheRealClient(t *testing.T) {
	needModule(t, "wandb")
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			if s.module != "" {
				needModule(t, s.module)
			}
			f := newFixture(t, s.params)
			var recorded recording
			if *update {
				f.env = append(f.env, "WANDB_HTTP_PROXY="+recorded.listen(t))
			}
			printed, output := f.python("-m", s.name)
			s.verify(f, printed)
			for line := range strings.Lines(output) {
				if bannerLine.MatchString(line) {
					t.Errorf("the client printed %q", line)
				}
			}
			if s.name == "plain" {
				f.expectFile("wandb-files/inside.txt", "inside")
			}
			f.equal("files in the working folder", filesIn(t, f.run.WorkFolder), []string(nil))
			f.equal("the client's own files", filesIn(t, filepath.Join(f.run.Folder, "wandb")), []string(nil))
			if *update {
				recorded.save(t, s.name, printed)
			}
		})
	}
}

func filesIn(t *testing.T, folder string) []string {
	t.Helper()
	var names []string
	check(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	}))
	return names
}

func TestScriptsReplayed(t *testing.T) {
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join("testdata", s.name+".json"))
			check(t, err)
			var recorded recording
			check(t, json.Unmarshal(content, &recorded))
			f := newFixture(t, s.params)
			for _, r := range recorded.Requests {
				times := 1
				if strings.HasSuffix(r.Path, "file_stream") {
					times = 2 // as if the answer had been lost
				}
				for range times {
					if _, answer := f.send(r.Method, r.Path, r.Body); strings.Contains(answer, `"errors"`) {
						t.Errorf("%s: %s", r.Path, answer)
					}
				}
			}
			check(t, f.detach())
			s.verify(f, recorded.Printed)
		})
	}
}

// A recording holds what a script printed, and what its client sent.
type recording struct {
	mutex    sync.Mutex
	Printed  string
	Requests []recordedRequest
}

type recordedRequest struct{ Method, Path, Body string }

// localDetail matches paths of the machine, links, and the name that the client was given for its host.
var localDetail = regexp.MustCompile(`(/(tmp|home|root|opt|usr|var|Users)/|https?://|sweep-[A-Z2-7]{26})[^\s"\\]*`)

// listen starts a proxy that records, and returns its address.
func (r *recording) listen(t *testing.T) string {
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		_, path, _ := strings.Cut(request.URL.RequestURI()[1:], "/") // without the secret
		if !strings.HasSuffix(path, "config.yaml") {                 // it repeats the config at length
			r.mutex.Lock()
			cleaned := localDetail.ReplaceAllString(string(body), "REMOVED")
			r.Requests = append(r.Requests, recordedRequest{Method: request.Method, Path: "/" + path, Body: cleaned})
			r.mutex.Unlock()
		}
		forward.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (r *recording) save(t *testing.T, name, printed string) {
	r.Printed = printed
	content, err := json.MarshalIndent(r, "", " ")
	check(t, err)
	check(t, os.WriteFile(filepath.Join("testdata", name+".json"), append(content, '\n'), 0o666))
}
