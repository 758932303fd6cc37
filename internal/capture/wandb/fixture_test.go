package wandb

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// A fixture is one run, and the sink that keeps what it reports.
type fixture struct {
	*testing.T
	run    capture.Run
	env    []string
	detach func() error

	mutex     sync.Mutex
	series    map[string]record.Series
	params    param.Values
	tags      map[string]string
	announced []string
}

func newFixture(t *testing.T, params param.Values, shell ...string) *fixture {
	t.Helper()
	scripts, err := filepath.Abs("testdata")
	check(t, err)
	f := &fixture{T: t, series: map[string]record.Series{}, params: param.Values{}, tags: map[string]string{}}
	own := []string{"HOME=" + t.TempDir(), "PYTHONPATH=" + scripts, "PYTHONDONTWRITEBYTECODE=1", "OMP_NUM_THREADS=1"}
	f.run = capture.Run{
		Params:     params,
		Folder:     filepath.Join(t.TempDir(), "run"),
		WorkFolder: t.TempDir(),
		Env:        slices.Concat(os.Environ(), own, shell),
		Sink:       f,
		Sync:       func() error { return nil },
		Announce:   f.announce,
	}
	f.attach()
	return f
}

func (f *fixture) attach() {
	f.Helper()
	source := &Source{}
	f.Cleanup(func() { check(f.T, source.Close()) })
	added, detach, err := source.Attach(f.run)
	check(f.T, err)
	f.env = slices.Concat(f.run.Env, added)
	f.detach = detach
}

// moveTo attaches anew, in another working folder.
func (f *fixture) moveTo(folder string) {
	f.Helper()
	check(f.T, f.detach())
	f.run.WorkFolder = folder
	f.attach()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// Report keeps points as the database does.
func (f *fixture) Report(reports ...record.Series) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, report := range reports {
		kept := f.series[report.Name]
		if report.Replaces {
			kept = record.Series{}
		}
		for i, step := range report.Steps {
			at, found := slices.BinarySearch(kept.Steps, step)
			if !found {
				kept.Steps = slices.Insert(kept.Steps, at, step)
				kept.Values = slices.Insert(kept.Values, at, 0)
			}
			kept.Values[at] = report.Values[i]
			if report.Times[i] <= 0 || report.Source != record.Wandb {
				f.Errorf("a point lacks its time or source: %+v", report)
			}
		}
		kept.Provenance = report.Provenance
		f.series[report.Name] = kept
		if len(kept.Steps) == 0 {
			delete(f.series, report.Name)
		}
	}
}

func (f *fixture) Note(params param.Values, tags map[string]string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	maps.Copy(f.params, params)
	maps.Copy(f.tags, tags)
}

func (f *fixture) announce(text string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !slices.Contains(f.announced, text) {
		f.announced = append(f.announced, text)
	}
}

// points holds "STEP VALUE" for each point of each metric. As text, NaN equals itself.
type points map[string][]string

func (f *fixture) points() points {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	all := points{}
	for name, series := range f.series {
		for i, step := range series.Steps {
			all[name] = append(all[name], fmt.Sprint(step, series.Values[i]))
		}
	}
	return all
}

// expectPoints compares all that was reported with the line that testdata/expect.py printed.
func (f *fixture) expectPoints(printed string) {
	f.Helper()
	var want points
	check(f.T, json.Unmarshal([]byte(printed), &want))
	for _, list := range want {
		for i, point := range list {
			step, text, _ := strings.Cut(point, " ")
			value, err := strconv.ParseFloat(text, 64)
			check(f.T, err)
			list[i] = fmt.Sprintf("%s %v", step, value)
		}
	}
	got := f.points()
	f.equal("metrics", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	for name := range want {
		f.equal(name, got[name], want[name])
	}
	for name, series := range f.series {
		f.equal("doubt about "+name, series.Doubt, "")
	}
}

func (f *fixture) expectFile(pattern, content string) {
	f.Helper()
	paths, _ := filepath.Glob(filepath.Join(f.run.Folder, pattern))
	if len(paths) == 0 {
		f.Errorf("there is no file %s", pattern)
		return
	}
	got, err := os.ReadFile(paths[0])
	check(f.T, err)
	if !strings.Contains(string(got), content) {
		f.Errorf("%s holds %q, not %q", pattern, got, content)
	}
}

func (f *fixture) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(f.Context(), "python", arguments...)
	command.Dir = f.run.WorkFolder
	command.Env = f.env
	return command
}

// python runs a program to its end and detaches. It returns the last line of stdout, and all of both streams.
func (f *fixture) python(arguments ...string) (lastLine, all string) {
	f.Helper()
	command := f.command(arguments...)
	var messages bytes.Buffer
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		f.Fatalf("%v\n%s\n%s", err, output, &messages)
	}
	check(f.T, f.detach())
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return lines[len(lines)-1], string(output) + messages.String()
}

// send makes a request as a client would, and returns the status and the answer.
func (f *fixture) send(method, path, body string) (int, string) {
	f.Helper()
	request, err := http.NewRequest(method, loopback.Getenv(f.env, "WANDB_BASE_URL")+path, strings.NewReader(body))
	check(f.T, err)
	response, err := http.DefaultClient.Do(request)
	check(f.T, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(f.T, err)
	return response.StatusCode, string(answer)
}
