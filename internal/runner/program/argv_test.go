package program

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

func parse(t *testing.T, text string) *sweepfile.Spec {
	t.Helper()
	spec, err := sweepfile.Parse("s.toml", text)
	testkit.Check(t, err)
	return spec
}

func TestInvoke(t *testing.T) {
	tests := []struct{ file, params, want string }{
		{file: `command = ["t"]`, params: `{"a":1,"b":"x y"}`, want: "t --a=1 '--b=x y'"},
		{file: `command = ["t", "{a}-{seed}", "{other}"]`, params: `{"a":1}`, want: "t 1-7 '{other}'"},
		{file: `command = ["t", "{run_dir}"]`, params: `{"run_dir":"mine"}`, want: "t mine"},
		{file: `command = ["t", "{a}", "x={a}"]`, params: `{"a":[1,2]}`, want: "t 1 2 'x=[1,2]'"},
		{file: `command = ["t", "{a}"]`, params: `{"a":"{b}","b":2}`, want: "t '{b}' --b=2"},
		{file: `command = ["t", "{-d}", "{--e}", "{--f}"]`, params: `{"d":3,"e":true,"f":false}`, want: "t -d 3 --e"},
		{file: "command = ['t']\nargs = 'none'\nseeds = 1", params: `{"a":1}`, want: "t"},
		{file: "command = ['t']\nparams.a = [1.0, 2]", params: `{"a":1}`, want: "t --a=1.0"},
		{file: "command = ['t']\nparams.a = [1.0, 2]", params: `{"a":2}`, want: "t --a=2"},
		{file: "command = ['t']\nparams.a = 2.5e3", params: `{"a":2500}`, want: "t --a=2500"},
		{file: "command = ['t']\nparams.a = {min = 1.0, max = 3.0, int = true}", params: `{"a":1}`, want: "t --a=1"},
	}
	for _, test := range tests {
		in := Invoke(parse(t, test.file), param.FromJSON(test.params), 7, "folder")
		if got := words.Shell(in.Argv...); got != test.want {
			t.Errorf("%s with %s gives %s, not %s", test.file, test.params, got, test.want)
		}
	}
}

func TestFlagsOf(t *testing.T) {
	tests := map[string]param.Values{
		"python -u train.py --lr 0.1 --fast -n=3 depth=4": {"lr": 0.1, "fast": true, "n": 3.0, "depth": 4.0},
		"python train.py --shift -2 --layers 64 32 data":  {"shift": -2.0, "layers": "64 32"},
		"python train.py --name 007 -- --other 1":         {"name": "007"},
		"python -X dev other --size 2":                    {"size": 2.0},
	}
	for command, want := range tests {
		if got := flagsOf(strings.Fields(command), "train.py"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, not %v", command, got, want)
		}
	}
}

func TestRespellings(t *testing.T) {
	tests := []struct{ then, today, got, want string }{
		{then: "1.0", today: "1.0", got: "--a=1", want: "[{a 1 1.0}]"},
		{then: "1.0", today: "1.0", got: "--a=1.0", want: "[]"},
		{then: "1.0", today: "1", got: "--a=1.0", want: "[{a 1.0 1}]"},
		{then: "1.0", today: "1", got: "--a=1", want: "[]"},
		{then: "1.0", today: "2.0", got: "--a=1.0", want: "[]"},
		{then: "2.0", today: "1.0", got: "--a=1.0", want: "[]"},
	}
	const file = "command = ['t']\nparams.a = "
	for _, test := range tests {
		command := []string{"t", test.got}
		found := Respellings(parse(t, file+test.today), parse(t, file+test.then), param.Values{"a": 1.0}, 0, command)
		if fmt.Sprint(found) != test.want {
			t.Errorf("%+v gives %v", test, found)
		}
	}
}
