package configfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/scalar"
)

// edited returns a file's text after one value is set.
func edited(t *testing.T, ending, text, name string, value any) (string, error) {
	path := filepath.Join(t.TempDir(), "config"+ending)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return "", err
	}
	file, err := Read(path)
	if err != nil {
		return "", err
	}
	if err := file.Set(name, value); err != nil {
		return "", err
	}
	result, err := file.document.encode()
	return string(result), err
}

func TestSetChangesOnlyThatValue(t *testing.T) {
	value := scalar.ListOf(1e-5, scalar.Decimal(1), 2.0)
	const inYAML = "[1.0e-05, 1.0, 2]"
	tests := []struct{ ending, text, name, want string }{
		{
			ending: ".yaml", text: "z: 1e-3\na: !x no\nb:\n", name: "b.c",
			want: "z: 1e-3\na: !x no\nb:\n  c: " + inYAML + "\n",
		},
		{ending: ".yaml", text: "", name: "a", want: "a: " + inYAML + "\n"},
		{ending: ".yaml", text: "a.b: 1\n", name: "a.b", want: "a.b: " + inYAML + "\n"},
		{ending: ".yaml", text: "a: [1, {b: 2}]\n", name: "a.1.b", want: "a: [1, {b: " + inYAML + "}]\n"},
		{ending: ".yaml", text: "a: &x 1\nb: *x\n", name: "a", want: "a: &x " + inYAML + "\nb: *x\n"},
		{ending: ".yaml", text: "a: &x {c: 1}\nb: *x\n", name: "b.c", want: "a: &x {c: 1}\nb: {c: " + inYAML + "}\n"},
		{
			ending: ".yaml", text: "a: &x {c: {d: 1, e: 2}}\nb: {<<: *x}\n", name: "b.c.d",
			want: "a: &x {c: {d: 1, e: 2}}\nb: {<<: *x, c: {d: " + inYAML + ", e: 2}}\n",
		},
		{
			ending: ".json", text: `{"z": 1.0, "a": [{"b": 0}]}`, name: "a.0.b",
			want: `{"z": 1.0, "a": [{"b": [1e-05,1.0,2]}]}`,
		},
		{ending: ".json", text: `{"a.b": 1}`, name: "a.b", want: `{"a.b": [1e-05,1.0,2]}`},
		{ending: ".toml", text: "z = 1.0\n", name: "a.b", want: "z = 1.0\n\n[a]\nb = [0.00001, 1.0, 2]\n"},
	}
	for _, test := range tests {
		got, err := edited(t, test.ending, test.text, test.name, value)
		if err != nil || got != test.want {
			t.Errorf("setting %s in %q gives %q, %v", test.name, test.text, got, err)
		}
	}
}

func TestBadFilesAndPathsAreRefused(t *testing.T) {
	for ending, texts := range map[string][]string{
		".yaml": {"a: 1", "a: [1]", "b: 1\n---\nc: 2", "a: &x {<<: *x}", "a: ["},
		".json": {`{"a": 1}`, `{"a": [1]}`, "[]", "{"},
		".toml": {"a = 1", "a = [1]", "a ="},
		".ini":  {""},
	} {
		for _, text := range texts {
			if got, err := edited(t, ending, text, "a.b", 1.0); err == nil {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestAValueReadsBackAsItWasSet(t *testing.T) {
	formats := []struct {
		ending, empty string
		decode        func([]byte, any) error
	}{
		{ending: ".yaml", empty: "{}", decode: yaml.Unmarshal},
		{ending: ".json", empty: "{}", decode: json.Unmarshal},
		{ending: ".toml", decode: toml.Unmarshal},
	}
	rapid.Check(t, func(r *rapid.T) {
		value := rapid.OneOf(rapid.String().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny()).Draw(r, "value")
		for _, format := range formats {
			text, err := edited(t, format.ending, format.empty, "a.b", value)
			var read map[string]map[string]any
			if err != nil || format.decode([]byte(text), &read) != nil {
				r.Fatalf("%s: %q, %v", format.ending, text, err)
			}
			got := reflect.ValueOf(read["a"]["b"]).Convert(reflect.TypeOf(value)).Interface()
			if got != value {
				r.Fatalf("%s: %q", format.ending, text)
			}
		}
	})
}
