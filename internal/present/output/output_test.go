package output

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func written(t rapid.TB, format string, columns []string, rows ...[]any) string {
	var out strings.Builder
	if err := Write(New(&out, format, false), columns, rows); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachFormat(t *testing.T) {
	columns := []string{"name", "val_loss", "more"}
	rows := [][]any{
		{"日本", 1.0 / 3, JSON(`{"a":1}`)},
		{"a\nb", math.NaN(), []byte{0, 255}},
		{"=1", math.Inf(-1), true},
		{nil, int64(-7), nil},
	}
	for format, want := range map[string]string{
		"table": `name  val_loss  more
日本  0.333333  {"a":1}
a\nb            x'00ff'
=1        -Inf  true
            -7
`,
		"markdown": `| name  | val_loss | more    |
| ----- | -------: | ------- |
| 日本  | 0.333333 | {"a":1} |
| a\\nb |          | x'00ff' |
| =1    |     -Inf | true    |
|       |       -7 |         |
`,
		"csv": `name,val_loss,more
日本,0.3333333333333333,"{""a"":1}"
"a
b",,x'00ff'
'=1,-Inf,true
,-7,
`,
		"json": `[
{"name":"日本","val_loss":0.3333333333333333,"more":{"a":1}},
{"name":"a\nb","val_loss":null,"more":"x'00ff'"},
{"name":"=1","val_loss":null,"more":true},
{"name":null,"val_loss":-7,"more":null}
]
`,
	} {
		if got := written(t, format, columns, rows...); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestNoRows(t *testing.T) {
	empty := map[string]string{"table": "name\n", "markdown": "| name |\n| ---- |\n", "csv": "name\n", "json": "[]\n"}
	for format, want := range empty {
		if got := written(t, format, []string{"name"}); got != want {
			t.Errorf("%s is %q, want %q", format, got, want)
		}
	}
}

func TestCSVKeepsARowOfOneEmptyCell(t *testing.T) {
	text := written(t, "csv", []string{"x"}, []any{nil}, []any{1.0}, []any{""})
	if want := "x\n\"\"\n1\n\"\"\n"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestBrief(t *testing.T) {
	for x, want := range map[float64]string{
		1234567:     "1234567",
		1234567.5:   "1.23457e+06",
		1e15:        "1000000000000000",
		2e15:        "2e+15",
		math.Inf(1): "Inf",
	} {
		if got := Brief(x); got != want {
			t.Errorf("%v is %s, want %s", x, got, want)
		}
	}
}

func TestJSONKeepsEveryCell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a:2", `"`}), 4, 4).Draw(t, "columns")
		row := []any{rapid.String().Draw(t, "text"), rapid.Float64().Draw(t, "number"), true, nil}
		var objects []map[string]any
		if err := json.Unmarshal([]byte(written(t, "json", columns, row)), &objects); err != nil {
			t.Fatal(err)
		}
		got := map[any]bool{}
		for _, cell := range objects[0] {
			got[cell] = true
		}
		want := map[any]bool{row[0]: true, row[1]: true, row[2]: true, row[3]: true}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("read %v, want %v", objects, row)
		}
	})
}

func TestCSVKeepsNumbersToTheBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		lines, err := csv.NewReader(strings.NewReader(written(t, "csv", []string{"x"}, []any{x}))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := strconv.ParseFloat(lines[1][0], 64); err != nil || got != x {
			t.Fatalf("read %s, want %v", lines[1][0], x)
		}
	})
}

func TestCSVHasNoFormulas(t *testing.T) {
	got := written(t, "csv", []string{"=a", "b", "c", "d", "e"}, []any{" +1", "@x", "-1", -1.0, "a=b"})
	if want := "'=a,b,c,d,e\n' +1,'@x,'-1,-1,a=b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoFormatSendsEscapesToATerminal(t *testing.T) {
	const clearScreen = "\x1b[2J"
	for _, format := range Formats {
		var out strings.Builder
		err := Write(New(&out, format, true), []string{clearScreen}, [][]any{{clearScreen}})
		if err != nil || strings.Contains(out.String(), "\x1b") {
			t.Errorf("%s is %q, with the error %v", format, &out, err)
		}
	}
}

type byteCounter struct{ bytes int }

func (c *byteCounter) Write(text []byte) (int, error) {
	c.bytes += len(text)
	return len(text), nil
}

// What a writer has not passed on by Close is what it held in memory.
func TestEveryFormatStreams(t *testing.T) {
	for _, format := range Formats {
		for rows, cellBytes := range map[int]int{5 * measuredRows: 100, 60: measuredBytes / 50} {
			var out byteCounter
			w := New(&out, format, false)
			err := w.Columns([]string{"text"})
			for range rows {
				err = errors.Join(err, w.Row([]any{strings.Repeat("a", cellBytes)}))
			}
			beforeClose := out.bytes
			if err := errors.Join(err, w.Close()); err != nil {
				t.Fatal(err)
			}
			if out.bytes < rows*cellBytes || out.bytes-beforeClose > bufferBytes+len("\n]\n") {
				t.Errorf("%s wrote %d of %d bytes before Close", format, beforeClose, out.bytes)
			}
		}
	}
}

func TestAFailureToWriteIsReported(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	for _, format := range Formats {
		err := Write(New(writer, format, false), []string{"a"}, [][]any{{1}})
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s gave %v", format, err)
		}
	}
}
