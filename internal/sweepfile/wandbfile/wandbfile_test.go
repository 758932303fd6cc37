package wandbfile_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/sweepfile/wandbfile"
)

const (
	random = "program: train.py\nmethod: random\nrun_cap: 5\n"
	grid   = "program: train.py\nmethod: grid\n"
	oneX   = "parameters: {x: {value: 1}}\n"
)

func withX(head, x string) string { return head + "parameters:\n  x: " + x + "\n" }

func load(t *testing.T, text string) (*sweepfile.Spec, error) {
	path := filepath.Join(t.TempDir(), "sweep.yaml")
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	spec, _, err := wandbfile.Load(path, 0)
	return spec, err
}

func TestTranslation(t *testing.T) {
	t.Setenv("DATA", "/data")
	for text, want := range map[string]string{
		withX(random, "{min: 1, max: 5}"):                                    "x = { min = 1, max = 5, int = true }",
		withX(random, "{min: 1e-5, max: 1}"):                                 "max = 1 }",
		withX(random, "{distribution: uniform, min: 1, max: 5}"):             "x = { min = 1, max = 5 }",
		withX(random, "{distribution: log_uniform, min: 0, max: 1}"):         "1, max = 2.71828182846, log",
		withX(random, "{distribution: inv_log_uniform, min: -1, max: 0}"):    "1, max = 2.71828182846, log",
		withX(random, "{distribution: log_uniform_values, min: 1, max: 9}"):  "min = 1, max = 9, log = true }",
		withX(random, "{distribution: q_uniform, min: 7, max: 33, q: 8}"):    "min = 8, max = 32, step = 8",
		withX(random, "{distribution: q_normal, mu: 10}"):                    "x = [9, 10, 11]",
		withX(random, "{distribution: normal}"):                              "x = [-2.57583, -2.17009,",
		withX(grid, "{distribution: q_uniform, min: 0.1, max: 0.4, q: 0.1}"): "min = 0.1, max = 0.3, step = 0.1",
		withX(grid, "{min: 1, max: 3}"):                                      "int = true, step = 1",
		withX(grid, "{values: [1.0, 1e4, '2', 'no', 2020-01-01]}"):           `[1.0, 10000, "2", "no", "2020-01-01"]`,
		withX(grid, "{parameters: {a: &a {value: 1}, b: {<<: *a}}}"):         `"--x={'a': {x.a}, 'b': {x.b}}"`,
		withX(grid+"run_cap: 2\n", "{values: [1, 2, 3]}"):                    "method = \"random\"\ntrials = 2",
		withX(grid+"run_cap: 3\n", "{values: [1, 2, 3]}"):                    `method = "grid"`,

		withX(grid+"command: [a]\n", "{values: [yes, off, [1, 2]]}"): "x = [true, false, [1, 2]]",

		grid + oneX: `["python", "train.py"]`,
		grid + oneX + "command:\n- a\n- ${args_no_hyphens}":                    `args = "name=value"`,
		grid + oneX + "command:\n- a\n- ${args_no_equals}\n- b":                `["a", "--x", "{x}", "b"]`,
		grid + oneX + "command:\n- a\n- ${args_override_hydra}":                `["a", "++x={x}"]`,
		grid + oneX + "command:\n- ${env}\n- A=${envvar:DATA}/b\n- c":          `["env", "A=/data/b", "c"]`,
		grid + oneX + "metric: {name: my score}":                               "\"my score\"\ngoal = \"minimize\"",
		grid + oneX + "early_terminate: {type: hyperband, min_iter: 2}":        "first = 2\neta = 3",
		grid + oneX + "early_terminate: {type: hyperband, max_iter: 27, s: 2}": "first = 3\neta = 3",
	} {
		spec, err := load(t, text)
		if err != nil {
			t.Errorf("%s\n%v", text, err)
		} else if !strings.Contains(spec.Text, want) {
			t.Errorf("%s\ngave\n%s\nwithout %s", text, spec.Text, want)
		}
	}
}

func TestRefusalsNameTheKeyAndItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"- 1":                                    "a W&B sweep file has keys",
		grid + "parameters: [":                   ":3: not valid YAML",
		grid + "parameters: &p {x: *p}":          "limit",
		"method: grid\n" + oneX:                  ":1: the file names no program",
		"program: a\nmethod: bayes\n" + oneX:     ":2: a bayes search never ends without run_cap",
		"program: a\nmethod: custom\n" + oneX:    `:2: unknown method "custom"`,
		grid + oneX + "controller: {type: a}":    ":4: controller is not supported",
		grid + oneX + "run_cup: 3":               `:4: in the file: unknown key "run_cup"`,
		grid + oneX + "metric: {name: accuracy}": ":4: W&B would minimize accuracy",
		grid + oneX + "command:\n- a\n- ${arg}":  ":6: unknown macro",

		grid + oneX + "command:\n- ${envvar:NOT_SET_ANYWHERE}": ":5: ${envvar:NOT_SET_ANYWHERE} names a variable",
		grid + oneX + "metric:\n  name: loss\n  target: 1":     ":6: target is not supported",
		grid + oneX + "metric:\n  name: loss\n  goal: least":   ":6: ",
		grid + oneX + "early_terminate: {type: envelope}":      ":4: early_terminate is supported with type: hyperband",
		withX(grid, "3"):                                         ":4: x needs value",
		withX(grid, "{min: 0.1, max: 1}"):                        ":4: a grid cannot draw x",
		withX(grid, "{values: [{a: 1}]}"):                        ":4: x has a table among its values",
		withX(random, "{values: [1, 2], probabilities: [1, 0]}"): ":5: probabilities is not supported",
		withX(random, "{min: 2, max: 1}"):                        ":5: the range of x has its min above its max",

		withX(random, "{distribution: log_uniform, min: 1, max: 1000}"): ":5: log_uniform takes logarithms",
	} {
		_, err := load(t, text)
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestALaterMistakeNamesTheLineOfTheYAML(t *testing.T) {
	spec, err := load(t, withX("\n\n\n\n\n\n\n\n"+grid, "{value: 1}"))
	testkit.Check(t, err)
	if got := spec.Blame(os.ErrInvalid, "params", "x").Error(); !strings.Contains(got, "sweep.yaml:12:") {
		t.Error(got)
	}
}

func TestRoundedLogUniformKeepsItsMultiplesEndsAndMedian(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		q := float64(rapid.IntRange(2, 16).Draw(r, "q"))
		low := q * float64(rapid.IntRange(1, 10).Draw(r, "low"))
		high := low * float64(rapid.IntRange(2, 100).Draw(r, "ratio"))
		x := fmt.Sprintf("{distribution: q_log_uniform_values, min: %v, max: %v, q: %v}", low, high, q)
		spec, err := load(t, withX(random, x))
		testkit.Check(t, err)
		values := spec.Entries[0].Values
		below := 0.0
		for _, value := range values {
			if math.Mod(value.(float64), q) != 0 {
				r.Fatalf("%v is no multiple", value)
			}
			if value.(float64) < math.Sqrt(low*high) {
				below++
			}
		}
		if values[0] != low || values[len(values)-1] != high || math.Abs(below-float64(len(values))/2) > 1 {
			r.Fatalf("%s gave %v", x, values)
		}
	})
}
