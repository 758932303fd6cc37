package mlflow

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

// A turn is values of val_loss that one MLflow run logs, at its next steps. A name such as a/b is nested in a.
type turn struct {
	run    string
	values []float64
}

func logs(run string, values ...float64) turn { return turn{run: run, values: values} }

func (c *client) play(turns []turn) {
	ids := map[string]string{}
	steps := map[string]int64{}
	var time int64
	for _, turn := range turns {
		if parent, _, isNested := strings.Cut(turn.run, "/"); ids[turn.run] == "" && isNested {
			ids[turn.run] = c.start(turn.run, pair{Key: parentTag, Value: ids[parent]})
		} else if ids[turn.run] == "" {
			ids[turn.run] = c.start(turn.run)
		}
		for _, value := range turn.values {
			time++
			c.log(ids[turn.run], "val_loss", point{step: steps[turn.run], time: time, value: value})
			steps[turn.run]++
		}
	}
	c.stop()
}

func TestSeveralMLflowRunsInOneProgram(t *testing.T) {
	cases := map[string]struct {
		turns []turn
		want  string // the curve, the score, and whether it is in doubt
	}{
		"phases": {
			turns: []turn{logs("a", 4, 3), logs("b", 2, 1)},
			want:  "[[0:4,1:3,2:2,3:1 1 0]]",
		},
		"folds": {
			turns: []turn{logs("cv"), logs("cv/fold 0", 4, 3), logs("cv/fold 1", 2, 1)},
			want:  "[[0:4,1:3,2:2,3:1 2 0]]",
		},
		"parallel folds": {
			turns: []turn{logs("fold 1", 2), logs("fold 0", 4), logs("fold 1", 1), logs("fold 0", 3)},
			want:  "[[0:4,1:3,2:2,3:1 2 0]]",
		},
		"a run after the folds": {
			turns: []turn{logs("fold 0", 4), logs("fold 1", 2), logs("all", 1)},
			want:  "[[0:4,1:2,2:1 1 0]]",
		},
		"a run among the folds": {
			turns: []turn{logs("fold 0", 4), logs("other", 2), logs("fold 1", 1)},
			want:  "[[0:4,1:2,2:1 1 1]]",
		},
		"a parent before its children": {
			turns: []turn{logs("p", 9), logs("p/a", 7), logs("p", 5), logs("p/b", 8)},
			want:  "[[0:9,1:5 5 0]]",
		},
		"a parent after its children": {
			turns: []turn{logs("p"), logs("p/fold 0", 7, 6), logs("p/fold 1", 8, 7), logs("p", 5)},
			want:  "[[0:5 5 0]]",
		},
		"ranks": {
			turns: []turn{logs("rank 1", 8), logs("rank 0", 4), logs("rank 1", 7), logs("rank 0", 3)},
			want:  "[[0:4,1:3 3 0]]",
		},
		"rivals": {
			turns: []turn{logs("a", 4), logs("b", 2), logs("a", 3)},
			want:  "[[0:4,1:3,2:2 2 1]]",
		},
	}
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			c := attachedAnew(t)
			c.play(test.turns)
			c.Expect(`SELECT (SELECT group_concat(printf('%d:%g', step, val_loss)) FROM history), last,
				doubt IS NOT NULL FROM series`, test.want)
		})
	}
}

// Whatever was put off or reported piecemeal, the result is the series that is worked out in one go.
func TestReportsAddUpToTheWholeCurve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := &curve{name: "m", runs: map[string]*run{}}
		stored := map[int64]float64{}
		store := func(reports []record.Series) {
			for _, series := range reports {
				if series.Replaces {
					clear(stored)
				}
				for i, step := range series.Steps {
					stored[step] = series.Values[i]
				}
			}
		}
		for time := range int64(rapid.IntRange(1, 12).Draw(t, "requests")) {
			name := rapid.SampledFrom([]string{"a", "fold 1", "fold 2"}).Draw(t, "run")
			if c.runs[name] == nil {
				c.runs[name] = newRun(defaultID, 0)
				c.runs[name].tags[runNameTag] = name
			}
			first := rapid.SampledFrom([]int64{0, 1, 5, 2000}).Draw(t, "first step")
			b := batch{keys: []string{"m"}, points: map[string][]wirePoint{}}
			for i := range rapid.SampledFrom([]int64{1, 2, shortCurve}).Draw(t, "points") {
				p := point{step: first + i, time: time, value: float64(time)}
				b.points["m"] = append(b.points["m"], p.wire("m"))
			}
			for _, changed := range c.runs[name].apply(b) {
				store(c.update(c.runs[name], changed))
			}
		}
		store(c.settle())
		whole := c.rewrite(c.layOut())[0]
		for i, step := range whole.Steps {
			if value, ok := stored[step]; !ok || value != whole.Values[i] {
				t.Fatalf("step %d has %v, not %v", step, value, whole.Values[i])
			}
		}
		if len(stored) != len(whole.Steps) || !slices.IsSorted(whole.Steps) {
			t.Fatalf("%d points are stored, of %d", len(stored), len(whole.Steps))
		}
	})
}

func TestTheTakeOverIsAnnouncedWhenAClientConnects(t *testing.T) {
	silent := attachedAnew(t)
	silent.stop()
	silent.equal(silent.announced, "[]")

	c := attachedAnew(t)
	c.end(c.start("a"))
	c.refuses("registered-models/create", object{}, "`capture`")
	c.stop()
	c.equal(c.announced, []string{takeOver})
}

func TestInheritedIDsAreAccepted(t *testing.T) {
	c := attachedAnew(t, "MLFLOW_EXPERIMENT_ID=7", "MLFLOW_EXPERIMENT_NAME=mine", "MLFLOW_RUN_ID=abc")
	c.call("experiments/get-by-name?experiment_name=mine", nil)
	c.equal(c.get("abc").Info.Experiment, "7")
	c.log("abc", "loss", point{value: 1})
	c.call("runs/create", object{"experiment_id": "123456"})
	c.refuses("runs/get?run_id=other", nil, "`capture`")
	c.Expect(curveQuery("loss"), "[[0 1]]")
}

func TestALaterStartResumesARunByItsID(t *testing.T) {
	folder := t.TempDir()
	first := attached(testkit.NewLab(t), folder)
	experiment := first.call("experiments/create", object{"name": "mine"}).ExperimentID
	id := first.call("runs/create", object{"experiment_id": experiment}).Run.Info.ID
	first.stop()

	c := attached(testkit.NewLab(t), folder)
	c.call("experiments/get-by-name?experiment_name=mine", nil)
	c.equal(c.get(id).Info.Experiment, experiment)
	c.log(id, "loss", point{step: 5, value: 1})
	c.Expect(curveQuery("loss"), "[[5 1]]")
}
