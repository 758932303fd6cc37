package wandb

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/param"
)

// These tests vary the requests that testdata has recorded, in orders that are hard to bring about with a client.

func (f *fixture) post(path string, body object) {
	f.Helper()
	text, err := json.Marshal(body)
	check(f.T, err)
	if _, answer := f.send(http.MethodPost, path, string(text)); strings.Contains(answer, `"errors"`) {
		f.Fatal(answer)
	}
}

func (f *fixture) upsert(id, title, config string) {
	f.Helper()
	given := object{"name": id, "displayName": title, "config": config}
	f.post("/graphql", object{"query": "mutation UpsertBucket", "variables": given})
}

func (f *fixture) stream(id, file string, offset int, lines ...string) {
	f.Helper()
	f.post("/files/e/p/"+id+"/file_stream", object{"files": object{file: object{"offset": offset, "content": lines}}})
}

// log sends rows, given without their braces, whose steps count from the offset.
func (f *fixture) log(id string, offset int, rows ...string) {
	f.Helper()
	var lines []string
	for i, row := range rows {
		lines = append(lines, fmt.Sprintf(`{"_step":%d,"_timestamp":1e9,%s}`, offset+i, row))
	}
	f.stream(id, "wandb-history.jsonl", offset, lines...)
}

func (f *fixture) complete(id string) {
	f.Helper()
	f.post("/files/e/p/"+id+"/file_stream", object{"complete": true, "exitcode": 0})
}

func (f *fixture) expectDoubt(name, want string) {
	f.Helper()
	if got := f.series[name].Doubt; !strings.Contains(got, want) || want == "" && got != "" {
		f.Errorf("the doubt about %s is %q, want %q", name, got, want)
	}
}

const valByRound = `{"_wandb":{"value":{"m":[{"1":"round"},{"1":"val","5":1}]}}}`

func TestChunksMayOverlapAndDefinitionsComeLate(t *testing.T) {
	rapid.Check(t, func(draw *rapid.T) {
		special := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)})
		values := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), special), 1, 12).Draw(draw, "values")
		spelling := strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity")
		var rows []string
		want := points{}
		for i, value := range values {
			text := spelling.Replace(fmt.Sprint(value))
			rows = append(rows, fmt.Sprintf(`"a":{"\"NaN":%s},"val":%s,"round":%d`, text, text, 3*i+1))
			want[`a."NaN`] = append(want[`a."NaN`], fmt.Sprint(i, value))
			want["val"] = append(want["val"], fmt.Sprint(3*i+1, value))
		}

		f := newFixture(t, nil)
		f.upsert("a", "", "{}")
		for sent := 0; sent < len(rows); {
			from := rapid.IntRange(0, sent).Draw(draw, "from")
			sent = rapid.IntRange(sent+1, len(rows)).Draw(draw, "to")
			f.log("a", from, rows[from:sent]...)
			if sent == len(rows) || rapid.Bool().Draw(draw, "define") {
				f.upsert("a", "", valByRound)
			}
		}
		f.equal("points", f.points(), want)
		check(t, f.detach())
		f.equal("points at the end", f.points(), want)
	})
}

func TestAStepMetricThatRepeatsLosesNoValue(t *testing.T) {
	f := newFixture(t, nil)
	f.upsert("a", "", valByRound)
	f.log("a", 0, `"val":1,"round":5`, `"val":2,"round":5`, `"val":3,"round":0`, `"val":4,"round":10.5`)
	f.equal("points", f.points(), points{"val": {"5 1", "6 2", "7 3", "17 4"}})
}

// The names are those of wandb's WandbMetricsLogger, which needs TensorFlow to run.
func TestKerasCountsByEpochAndBatch(t *testing.T) {
	f := newFixture(t, nil)
	f.upsert("a", "", "{}")
	f.log("a", 0, `"batch/loss":3,"batch/batch_step":0`, `"batch/loss":2,"batch/batch_step":10`,
		`"epoch/val_loss":1,"epoch/epoch":0`)
	f.equal("points", f.points(), points{"batch/loss": {"0 3", "10 2"}, "epoch/val_loss": {"0 1"}})
}

func TestSeveralRunsOfAProgram(t *testing.T) {
	inOrder := []string{"0 0", "1 1", "2 10", "3 11", "4 20", "5 21"}
	for _, c := range []struct {
		titles   string
		parallel bool
		points   []string
		folds    []int64
		doubt    string
	}{
		{titles: "pretrain tune test", points: inOrder},
		{titles: "5-fold-a 5-fold-b manifold-3", points: inOrder},
		{titles: "fold_0 fold_1 fold_2", points: inOrder, folds: []int64{0, 2, 4}},
		{titles: "fold_0 fold_1 refit", points: inOrder},
		{titles: "warm-up fold_0 fold_1", points: inOrder, doubt: "only some are folds"},
		{titles: "fold_0 fold_1 fold_2", parallel: true, points: inOrder, folds: []int64{0, 2, 4}},
		{titles: "rank1 rank0 rank2", parallel: true, points: []string{"0 10", "1 11"}},
		{titles: "rank4 rank8 rank16", parallel: true, points: inOrder, doubt: "at the same time"},
		{titles: "a b c", parallel: true, points: inOrder, doubt: "at the same time"},
	} {
		t.Run(c.titles, func(t *testing.T) {
			f := newFixture(t, nil)
			titles := strings.Fields(c.titles)
			end := func(i int) {
				f.log(titles[i], 1, fmt.Sprintf(`"loss":%d`, 10*i+1))
				f.complete(titles[i])
			}
			for i, title := range titles {
				f.upsert(title, title, "{}")
				f.log(title, 0, fmt.Sprintf(`"loss":%d`, 10*i))
				if !c.parallel {
					end(i)
				}
			}
			for i := 0; c.parallel && i < len(titles); i++ {
				end(i)
			}
			check(t, f.detach())
			f.equal("points", f.points()["loss"], c.points)
			f.equal("folds", f.series["loss"].Folds, c.folds)
			f.expectDoubt("loss", c.doubt)
		})
	}
}

func TestTwoWritersOfOneRunRaiseDoubt(t *testing.T) {
	f := newFixture(t, nil)
	f.upsert("a", "", "{}")
	f.log("a", 0, `"loss":1,"own":1`)
	f.log("a", 0, `"loss":2`)
	f.expectDoubt("loss", "several processes")
	f.expectDoubt("own", "")
}

func TestADottedKeyThatKeptItsDefaultRaisesDoubt(t *testing.T) {
	for own, doubt := range map[string]string{"0.1": "nest it", "0.5": ""} {
		f := newFixture(t, param.Values{"opt.lr": 0.5})
		f.upsert("a", "", `{"opt":{"value":{"lr":0.5}},"opt.lr":{"value":`+own+`}}`)
		f.log("a", 0, `"loss":1`)
		f.expectDoubt("loss", doubt)
	}
}

func TestTheLaggingSummaryOfAKilledRunIsNoPoint(t *testing.T) {
	f := newFixture(t, nil)
	f.upsert("a", "", "{}")
	f.stream("a", "wandb-summary.json", 0, `{"_step":0,"loss":2,"best":7}`)
	f.log("a", 0, `"loss":2`, `"loss":1`)
	check(t, f.detach())
	f.equal("points", f.points(), points{"loss": {"0 2", "1 1"}, "best": {"0 7"}})
}

func TestAResumedRunKeepsItsAxesAndCurves(t *testing.T) {
	f := newFixture(t, nil)
	f.upsert("a", "", valByRound)
	f.log("a", 0, `"val":2,"round":5,"loss":3`)
	check(t, f.detach())

	f.attach()
	f.post("/graphql", object{"query": "query RunResumeStatus", "variables": object{"name": "a"}})
	f.log("a", 1, `"val":1,"round":10`)
	f.stream("a", "wandb-summary.json", 0, `{"_step":1,"val":1,"round":10,"loss":0.5}`)
	f.upsert("a", "", valByRound)
	f.complete("a")
	check(t, f.detach())
	f.equal("points", f.points(), points{"val": {"5 2", "10 1"}, "loss": {"0 3"}, "loss.summary": {"0 0.5"}})
	f.equal("files", filesIn(t, f.run.Folder), []string(nil))
}

func TestBadRequestsLoseNothingElse(t *testing.T) {
	f := newFixture(t, nil)
	f.upsert("a", "", "{}")
	f.log("a", 0, `"loss":1`, `"loss":`, `"loss":3`)
	f.equal("points", f.points(), points{"loss": {"0 1", "2 3"}})
	f.equal("told of the loss", strings.Contains(f.announced[1], "cannot read a row"), true)

	for _, r := range []recordedRequest{
		{Method: http.MethodPost, Path: "/graphql", Body: "{"},
		{Method: http.MethodPost, Path: "/files/e/p/unknown/file_stream", Body: "{}"},
		{Method: http.MethodPut, Path: "/upload?name=output.log"},
		{Method: http.MethodPut, Path: "/upload?name=wandb-files/../output.log"},
		{Method: http.MethodPut, Path: "/upload?name=wandb-files/../../escaped"},
		{Method: http.MethodGet, Path: "/upload?name=wandb-files/a"},
	} {
		status, _ := f.send(r.Method, r.Path, r.Body)
		f.equal(r.Path+r.Body, status, http.StatusBadRequest)
	}
	f.equal("files", filesIn(t, filepath.Dir(f.run.Folder)), []string(nil))
}

func TestAProgramWithoutWandbLeavesNoTrace(t *testing.T) {
	f := newFixture(t, param.Values{"lr": 0.5})
	scratch := filepath.Dir(loopback.Getenv(f.env, "NETRC"))
	check(t, f.detach())
	f.equal("files", slices.Concat(filesIn(t, f.run.Folder), filesIn(t, scratch)), []string(nil))
	f.equal("announcements", f.announced, []string(nil))
}

func TestAttachOutlivesTheTemporaryFolder(t *testing.T) {
	var source Source
	defer source.Close()
	run := capture.Run{Params: param.Values{"lr": 0.5}, Folder: t.TempDir()}
	for range 2 {
		env, detach, err := source.Attach(run)
		check(t, err)
		params := loopback.Getenv(env, "WANDB_SWEEP_PARAM_PATH")
		_, err = os.Stat(params)
		check(t, err)
		check(t, detach())
		check(t, os.Remove(filepath.Dir(params)))
	}
}

func TestLoggedIn(t *testing.T) {
	const login = " login user password k\n"
	const settings = ".config/wandb/settings"
	for _, c := range []struct {
		variable string
		files    map[string]string
		want     bool
	}{
		{},
		{variable: "WANDB_API_KEY="},
		{variable: "WANDB_API_KEY=k", want: true},
		{variable: "WANDB_IDENTITY_TOKEN_FILE=token", want: true},
		{files: map[string]string{".netrc": "machine a" + login + "machine api.wandb.ai\n" + login}, want: true},
		{files: map[string]string{".netrc": "# machine api.wandb.ai\nmachine a" + login + "default" + login}},
		{variable: "NETRC=~/other", files: map[string]string{"other": "machine api.wandb.ai" + login}, want: true},
		{variable: "WANDB_BASE_URL=http://own", files: map[string]string{".netrc": "machine api.wandb.ai" + login}},
		{files: map[string]string{settings: "base_url = http://a:80", ".netrc": "machine a:80" + login}, want: true},
		{files: map[string]string{settings: "[default]\napi_key = k\n"}, want: true},
		{files: map[string]string{settings: "[default]\nproject = api_key\n"}},
	} {
		home := t.TempDir()
		for name, content := range c.files {
			check(t, loopback.Store(home, name, strings.NewReader(content)))
		}
		if got := LoggedIn([]string{"HOME=" + home, c.variable}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func BenchmarkAttach(b *testing.B) {
	var source Source
	defer source.Close()
	run := capture.Run{Params: param.Values{"lr": 0.5}, Folder: b.TempDir(), Env: []string{"HOME=" + b.TempDir()}}
	for b.Loop() {
		_, detach, err := source.Attach(run)
		if err == nil {
			err = detach()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
