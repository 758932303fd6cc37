package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// readNamed reads texts as files whose names end in suffix. The target is y unless the options name another.
func readNamed(options Options, suffix string, texts ...string) (*Table, error) {
	files := fstest.MapFS{}
	var names []string
	for i, text := range texts {
		name := fmt.Sprint(i, suffix)
		names = append(names, name)
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if options.Target == "" {
		options.Target = "y"
	}
	return Read(files.Open, options, names...)
}

func read(options Options, texts ...string) (*Table, error) {
	return readNamed(options, ".csv", texts...)
}

func mustRead(t *testing.T, options Options, texts ...string) *Table {
	t.Helper()
	table, err := read(options, texts...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// dump writes the values with categories spelled out.
func dump(t *Table) string {
	spell := func(c Column, x float64) string {
		if c.Categories != nil {
			return "<" + c.Categories[int(x)] + ">"
		}
		return strconv.FormatFloat(x+c.Offset, 'g', 7, 64)
	}
	var rows []string
	for i, target := range t.Targets {
		row := ""
		for feature, x := range t.Row(i) {
			row += spell(t.Features[feature], float64(x)) + " "
		}
		rows = append(rows, row+spell(t.Target, target))
	}
	return strings.Join(rows, "; ")
}

const (
	tidy       = "size,town,y\n1.5,Zürich,yes\n-1200.25,Bern,no\n,Bern,yes\n3,,no\n"
	tidyValues = "1.5 <zürich> <yes>; -1200.25 <bern> <no>; NaN <bern> <yes>; 3 <> <no>"
)

// tidyWith returns the tidy file with replacements, given as pairs of old and new.
func tidyWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidy) }

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func gzipped(text string) string {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return zipped.String()
}

// tidyForms holds the tidy file's values as other programs and people save them, by the end of a file name.
var tidyForms = map[string]string{
	"semicolons":             tidyWith(",", ";"),
	"tabs":                   tidyWith(",", "\t"),
	"bars":                   tidyWith(",", " | "),
	"decimal commas":         tidyWith(",", ";", ".", ","),
	"CR LF":                  tidyWith("\n", "\r\n"),
	"CR":                     tidyWith("\n", "\r"),
	"no last line end":       strings.TrimSpace(tidy),
	"byte-order mark":        "\uFEFF" + tidy,
	"UTF-16":                 inUTF16(tidyWith(",", "\t")),
	"zipped.gz":              gzipped(tidy),
	"upper case":             strings.ToUpper(tidy),
	"mixed case":             tidyWith(",Bern,yes", ",BERN,Yes"),
	"quotes":                 tidyWith("Bern", ` "Bern" `, "1.5", `"1.5"`, "size", `"size"`),
	"missing":                tidyWith("\n,", "\nN/A,", ",,", ",null,"),
	"database dump":          tidyWith("\n,", "\n\\N,"),
	"empty rows and columns": "\n,,,,\n," + tidyWith("\n", ",\n\n,"),
	"title":                  "Sales by y\nExported today,\n\n" + tidy,
	"sep line":               "sep=;\n" + tidyWith(",", ";"),
	"notes":                  tidy + "\nSource: a survey\n",
	"total":                  tidy + "Average,,1\nTotal,,3\n",
	"decomposed":             tidyWith("ü", "u\u0308"),
	"joined files":           tidyWith("\n3,", "\nsize,town,y\n3,"),
	"no target":              tidy + "7,Bern,NA\n",
	"thousands":              tidyWith("-1200.25", `"-1,200.25"`),
	"money":                  tidyWith("-1200.25", `"($1,200.25)"`, "1.5", "$1.50"),
	"rupees":                 tidyWith("-1200.25", `"Rs. -1,200.25"`, "1.5", "Rs1.50"),
	"currency code":          tidyWith("-1200.25", "USD -1200.25", "1.5", "USD 1.5"),
	"percents":               tidyWith("1.5", "150%", "-1200.25", "-120025 %"),
	"exponent":               tidyWith("1.5", "15E-1", "3,", "+3.,"),
	"German":                 "size;town;y\n1,5 €;Zürich;yes\n−1.200,25 €;Bern;no\n?;Bern;yes\n3;;no\n",
	"reordered":              "y,town,size\nyes,Zürich,1.5\nno,Bern,-1200.25\nyes,Bern,\nno,,3\n",
	"pandas":                 ",size,town,y\n0,1.5,Zürich,yes\n1,-1200.25,Bern,no\n5,,Bern,yes\n9,3.0,,no\n",
	"R": `"size" "town" "y"
"1" 1.5 "Zürich" "yes"
"2" -1200.25 "Bern" "no"
"3" NA "Bern" "yes"
"4" 3 NA "no"
`,
}

func TestEveryFormReadsLikeTheTidyFile(t *testing.T) {
	want := mustRead(t, Options{}, tidy)
	if dump(want) != tidyValues {
		t.Fatal(dump(want))
	}
	for name, text := range tidyForms {
		got, err := readNamed(Options{}, name, text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got.Fingerprint() != want.Fingerprint() {
			t.Errorf("%s: %s", name, dump(got))
		}
	}
	if mustRead(t, Options{}, tidyWith("1.5", "1.6")).Fingerprint() == want.Fingerprint() {
		t.Error("another value has the same fingerprint")
	}
}

func TestOptionsReadFurtherForms(t *testing.T) {
	cases := []struct {
		options Options
		text    string
	}{
		{options: Options{Target: "3", NoHeader: true}, text: tidyWith("size,town,y\n", "")},
		{options: Options{Encoding: "windows-1252"}, text: tidyWith("ü", "\xfc")},
		{
			options: Options{Missing: []string{"-999", "none"}},
			text:    tidyWith("\n,", "\n-999,", ",,", ",None,") + "5,Bern,NONE\n",
		},
	}
	for _, c := range cases {
		if got := dump(mustRead(t, c.options, c.text)); got != tidyValues {
			t.Errorf("%+v: %s", c.options, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	manyNumbers := strings.Repeat("1.5,0\n", 3000)
	tenNumbers := strings.ReplaceAll("1 2 3 4 5 6 7 8 9 10 ", " ", ".5,1\n")
	nineRows := strings.Repeat("b,0\n", 9)
	cases := []struct {
		options    Options
		text, want string
	}{
		{text: "a,y\n1,0\n2,1\n3 kg,0\n", want: `line 4, column "a": "3 kg" is not a number`},
		{text: "a,y\n$1,0\n2,1\n3 €,0\n", want: `line 4, column "a": "3 €" is in €, and earlier cells are in $`},
		{text: "a,y\n1,USD 5\n2,EUR 6\n", want: `"EUR 6" is in EUR, and earlier cells are in USD`},
		{text: "a,y\n40,0\n45%,1\n0.5,0\n", want: `"45%" has a percent sign, and other cells, such as 40, have none`},
		{text: "a,y\n1,120%\n2,-2\n", want: `line 2, column "y": "120%" has a percent sign`},
		{text: "a,y\noops,0\n2,1\n3,0\n", want: `line 2, column "a": "oops" is not a number`},
		{text: "a,y\n" + manyNumbers + "1.5.2,1\n", want: `line 3002, column "a": "1.5.2"`},
		{
			text: "a,y\n" + strings.Repeat("none,0\n", 1500) + manyNumbers,
			want: `line 2, column "a": "none" is not a number`,
		},
		{text: "a,y\n" + strings.Repeat("-,0\n", 40) + tenNumbers, want: `line 2, column "a": "-" is not a number`},
		{
			text: "a,y\nb,0\n\"c,1\n" + nineRows + "c\",1\n" + nineRows,
			want: "line 3: a quote opens a cell that holds the next 10 rows",
		},
		{text: "a,y\n1,0\ninf,1\n2,1\n", want: `"inf" is not a number`},
		{text: "a,y\n1,0\n1e39,1\n", want: "beyond the limit"},
		{text: "a,y\n1,0\n2,1\n3,x\n", want: `column "y": "x" is not a number`},
		{text: "a;y\n1,234;0\n2,500;1\n", want: `"1,234" could have a decimal point or a decimal comma`},
		{text: "a;y\n1.234;0\n500;1\n", want: "set decimal"},
		{text: "a;y\n1,5;0\n2.5;1\n", want: `"2.5" is not a number`},
		{text: "a,y\n1,0\n2,5,1\n3,1\n", want: "line 3 has 3 cells"},
		{text: "y,a,b\n1,0,1\n2,5\n", want: "line 3 has 2 cells"},
		{text: "a,y\n1,0\n\"2,1\n", want: "line 3: a quote is never closed"},
		{text: "a,y\nZ\xfcrich,0\n", want: "encoding ="},
		{text: "a\x00,\x00y\x00\n\x00", want: "encoding ="},
		{text: "a,yy\n1,0\n", want: `did you mean "yy"`},
		{text: "1,2\n3,4\n", want: "header = false"},
		{options: Options{Target: "2"}, text: "7,2\n3,4\n5,6\n", want: "header = false"},
		{text: "a,a,y\n1,2,0\n", want: `both named "a"`},
		{text: "a,y\n", want: "no row has a value"},
		{text: "", want: "found no rows"},
		{text: "id,y\n1,0\n2,1\n", want: "no column is left"},
		{
			options: Options{Ignore: []string{"sise"}},
			text:    tidy,
			want:    `ignore: unknown column "sise"; did you mean "size"`,
		},
		{options: Options{Features: []string{"Y"}}, text: tidy, want: "features holds the target"},
	}
	for _, c := range cases {
		_, err := read(c.options, c.text)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text bytes.Buffer
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		writer.UseCRLF = rapid.Bool().Draw(t, "crlf")
		mark := "."
		if writer.Comma != ',' && rapid.Bool().Draw(t, "comma") {
			mark = ","
		}
		numbers := []float64{0.5} // proves the mark
		numbers = append(numbers, rapid.SliceOf(rapid.Float64Range(-1e9, 1e9)).Draw(t, "numbers")...)
		label := rapid.StringMatching(`w[a-z,;|"\n ]{0,6}z`)
		labels := rapid.SliceOfN(label, len(numbers), len(numbers)).Draw(t, "labels")
		_ = writer.Write([]string{"label", "y"})
		for i, x := range numbers {
			cell := strings.Replace(strconv.FormatFloat(x, 'g', -1, 64), ".", mark, 1)
			_ = writer.Write([]string{labels[i], cell})
		}
		writer.Flush()

		got, err := read(Options{Categorical: []string{"label"}}, text.String())
		if err != nil || !slices.Equal(got.Targets, numbers) {
			t.Fatalf("%v, %v", got, err)
		}
		for i, label := range labels {
			if category := got.Features[0].Categories[int(got.Row(i)[0])]; category != fold(label) {
				t.Fatalf("%q was read as %q", label, category)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(tidy, false)
	f.Add("t\n;a;y\r0;1,5;\"x\"\"\"\r1;(2);?\rTotal;3;4", false)
	f.Add("a b y\n1 2024-01-01 5% 3\n", false)
	f.Fuzz(func(t *testing.T, text string, noHeader bool) {
		options := Options{}
		if noHeader {
			options = Options{NoHeader: true, Target: "2"}
		}
		got, err := read(options, text, text)
		if err != nil {
			return
		}
		dump(got) // panics if a category's code is out of range
		if got.Ends[1] != 2*got.Ends[0] && len(got.Notes) == 0 {
			t.Fatalf("the same text twice ends at rows %v", got.Ends)
		}
		for _, target := range got.Targets {
			if math.IsNaN(target) || math.IsInf(target, 0) {
				t.Fatalf("a target is %v", target)
			}
		}
	})
}
