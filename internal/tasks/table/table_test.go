package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func read(o Options, name string, texts ...string) (*Table, error) {
	files, names := fstest.MapFS{}, []string{}
	for i, text := range texts {
		names = append(names, fmt.Sprint(i, name))
		files[names[i]] = &fstest.MapFile{Data: []byte(text)}
	}
	if o.Target == "" {
		o.Target = "y"
	}
	return Read(func(name string) (fs.File, error) { return files.Open(name) }, o, names...)
}

// dump writes the values with categories spelled out.
func dump(t *Table) string {
	var rows []string
	spell := func(c Column, x float64) string {
		if c.Categories != nil {
			return "<" + c.Categories[int(x)] + ">"
		}
		return strconv.FormatFloat(x+c.Offset, 'g', 7, 64)
	}
	for i, y := range t.Targets {
		row := ""
		for j, x := range t.Row(i) {
			row += spell(t.Features[j], float64(x)) + " "
		}
		rows = append(rows, row+spell(t.Target, y))
	}
	return strings.Join(rows, "; ")
}

const tidy = "size,town,y\n1.5,Zürich,yes\n-1200.25,Bern,no\n,Bern,yes\n3,,no\n"

func TestEveryFormReadsLikeTheCleanFile(t *testing.T) {
	want, err := read(Options{}, ".csv", tidy)
	if err != nil || dump(want) != "1.5 <zürich> <yes>; -1200.25 <bern> <no>; NaN <bern> <yes>; 3 <> <no>" {
		t.Fatal(dump(want), err)
	}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidy) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t"))
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(tidy))
	_ = zipper.Close()
	for name, text := range map[string]string{
		"semicolons": swap(",", ";"), "tabs": swap(",", "\t"), "bars": swap(",", " | "), "decimal commas": swap(",", ";", ".", ","),
		"CR LF": swap("\n", "\r\n"), "CR": swap("\n", "\r"), "no last line end": strings.TrimSpace(tidy), "mark": "\uFEFF" + tidy, "UTF-16": utf16,
		"zipped.gz": zipped.String(), "upper case": strings.ToUpper(tidy), "mixed case": swap(",Bern,yes", ",BERN,Yes"),
		"quotes": swap("Bern", ` "Bern" `, "1.5", `"1.5"`, "size", `"size"`), "missing": swap("\n,", "\nN/A,", ",,", ",null,"), "dump": swap("\n,", "\n\\N,"),
		"empty rows and columns": "\n,,,,\n," + swap("\n", ",\n\n,"), "title": "Sales by y\nExported today,\n\n" + tidy, "sep line": "sep=;\n" + swap(",", ";"),
		"notes": tidy + "\nSource: a survey\n", "total": tidy + "Average,,1\nTotal,,3\n", "decomposed": swap("ü", "u\u0308"), "joined files": swap("\n3,", "\nsize,town,y\n3,"), "no target": tidy + "7,Bern,NA\n",
		"thousands": swap("-1200.25", `"-1,200.25"`), "money": swap("-1200.25", `"($1,200.25)"`, "1.5", "$1.50"), "exponent": swap("1.5", "15E-1", "3,", "+3.,"),
		"German":  "size;town;y\n1,5 €;Zürich;yes\n−1.200,25 €;Bern;no\n?;Bern;yes\n3;;no\n",
		"reorder": "y,town,size\nyes,Zürich,1.5\nno,Bern,-1200.25\nyes,Bern,\nno,,3\n",
		"pandas":  ",size,town,y\n0,1.5,Zürich,yes\n1,-1200.25,Bern,no\n5,,Bern,yes\n9,3.0,,no\n",
		"R":       "\"size\" \"town\" \"y\"\n\"1\" 1.5 \"Zürich\" \"yes\"\n\"2\" -1200.25 \"Bern\" \"no\"\n\"3\" NA \"Bern\" \"yes\"\n\"4\" 3 NA \"no\"\n",
	} {
		if got, err := read(Options{}, name, text); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got.Fingerprint() != want.Fingerprint() {
			t.Errorf("%s: %s", name, dump(got))
		}
	}
	for name, c := range map[string]struct {
		Options
		text string
	}{
		"no header": {Options{Target: "3", NoHeader: true}, swap("size,town,y\n", "")},
		"markers":   {Options{Missing: []string{"-999", "none"}}, swap("\n,", "\n-999,", ",,", ",None,") + "5,Bern,NONE\n"},
		"encoding":  {Options{Encoding: "windows-1252"}, swap("ü", "\xfc")},
	} {
		if got, err := read(c.Options, ".csv", c.text); err != nil || dump(got) != dump(want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if changed, _ := read(Options{}, ".csv", swap("1.5", "1.6")); changed.Fingerprint() == want.Fingerprint() {
		t.Error("another value has the same fingerprint")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	late := "a,y\n" + strings.Repeat("1.5,0\n", 3000)
	for _, c := range []struct {
		Options
		text, want string
	}{
		{text: "a,y\n1,0\n2,1\n3 kg,0\n", want: `line 4, column "a": "3 kg" is not a number`},
		{text: "a,y\noops,0\n2,1\n3,0\n", want: `line 2, column "a": "oops" is not a number`},
		{text: late + "1.5.2,1\n", want: `line 3002, column "a": "1.5.2"`},
		{text: "a,y\n" + strings.Repeat("none,0\n", 1500) + late[4:], want: `line 2, column "a": "none" is not a number`},
		{text: "a,y\n" + strings.Repeat("-,0\n", 40) + strings.ReplaceAll("1 2 3 4 5 6 7 8 9 10 ", " ", ".5,1\n"), want: `line 2, column "a": "-" is not a number`},
		{text: "a,y\nb,0\n\"c,1\n" + strings.Repeat("b,0\n", 9) + "c\",1\n" + strings.Repeat("b,0\n", 9), want: "line 3: a quote opens a cell that holds the next 10 rows"},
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
		{Options{Target: "2"}, "7,2\n3,4\n5,6\n", "header = false"},
		{text: "a,a,y\n1,2,0\n", want: `both named "a"`},
		{text: "a,y\n", want: "no row has a value"},
		{text: "", want: "found no rows"},
		{text: "id,y\n1,0\n2,1\n", want: "no column is left"},
		{Options{Ignore: []string{"sise"}}, tidy, `ignore: unknown column "sise"; did you mean "size"`},
		{Options{Features: []string{"Y"}}, tidy, "features holds the target"},
	} {
		if _, err := read(c.Options, ".csv", c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestUselessColumnsAreLeftOutUnlessWanted(t *testing.T) {
	text := "n,shuffled,CustomerID,name,born,when,empty,code,paid,y\n"
	for i := range 1200 {
		text += fmt.Sprintf("%d,%d,%d,Person %d,%d March 1990,2024-01-%02dT10:00:00Z,,%d,%d,%d\n", 2*i, i*7%1200, i*i, i, 1+i%28, 1+i%28, i%3, i%7, i/600)
	}
	got, err := read(Options{Categorical: []string{"code"}}, ".csv", text)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"CustomerID (an id)", "born (dates)", "when (dates)", "empty (empty)", "n (a row counter)", "name (over 1,000 different values)", "shuffled (a row counter)",
	}
	if !slices.Equal(got.Notes, want) || !strings.HasPrefix(dump(got), "<0> 0 0; <1> 1 0; <2> 2 0; <0> 3 0") {
		t.Errorf("left out %q, and kept %.40s", got.Notes, dump(got))
	}
	if got, err = read(Options{Features: []string{"N", "born"}}, ".csv", text); err != nil || len(got.Features) != 2 || got.Notes != nil {
		t.Errorf("features did not override: %v", err)
	}
	if _, err = read(Options{Categorical: []string{"name"}}, ".csv", text); err == nil || !strings.Contains(err.Error(), "limit of 1,000 categories") {
		t.Errorf("too many categories: %v", err)
	}
}

func TestUnitsAndCountedDates(t *testing.T) {
	got, err := read(Options{}, ".csv", "mass;date;class;y\n1,5 kg;45000;1st;0\n2 kg;45007;3rd;1\n7 kg;45003;3rd;0\n;45003;3rd;0\n4kg;45001;3rd;1\n9 kg;45100;3rd;1\n")
	if err != nil || dump(got) != "<1st> 1.5 0; <3rd> 2 1; <3rd> 7 0; <3rd> NaN 0; <3rd> 4 1; <3rd> 9 1" {
		t.Errorf("%v, %v", got, err)
	}
}

// Rows are read in batches on several goroutines, and odd ones by another way.
func TestALongUntidyFileKeepsItsRowsAndTheirOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var want []string
	text.WriteString("town,size,late,y\r\n")
	for i := range 30_000 {
		town, size, late := []string{"bern", "a,b", "two\nlines"}[rng.IntN(3)], float64(rng.IntN(9000)-4000)/8, ""
		cell := fmt.Sprintf([]string{"%v", " %v ", `"%v"`, "%.9e", "%.17f", "$%v"}[rng.IntN(6)], size)
		if rng.IntN(9) == 0 {
			cell, size = []string{"", "NA"}[rng.IntN(2)], math.NaN()
		}
		if i > 20_000 {
			late = []string{"", "p", "q"}[rng.IntN(3)]
		}
		fmt.Fprintf(&text, "\"%s\",%s,%s,%d%s\r\n", town, cell, late, i, []string{"", "", ",", ",,"}[rng.IntN(4)])
		want = append(want, fmt.Sprintf("<%s> %v <%s> %d", late, size, fold(town), i))
		if i > 100 && rng.IntN(50) == 0 {
			text.WriteString([]string{"", ",,,", "a note", "town,size,late,y", "bern,1,,"}[rng.IntN(5)] + "\r\n")
		}
	}
	got, err := read(Options{}, ".csv", text.String())
	if err != nil {
		t.Fatal(err)
	}
	if rows := strings.Split(dump(got), "; "); !slices.Equal(rows, want) {
		t.Errorf("%d rows, starting with %q; want %d, starting with %q", len(rows), rows[:3], len(want), want[:3])
	}
	line := fmt.Sprintf("line %d,", strings.Count(text.String(), "\n")+1)
	if _, err := read(Options{}, ".csv", text.String()+"bern,oops,,1\r\nbern,1,2,3,4\r\n"); err == nil || !strings.Contains(err.Error(), line) {
		t.Errorf("got %v, want the mistake on %s", err, line)
	}
}

func TestRowsOfSumsAreLeftOutWhateverTheirLabel(t *testing.T) {
	const header = "town,size,year,y\n"
	var parts [2]strings.Builder
	var sums [3][2]float64
	for i := range 40_000 {
		size, y := 1+float64(i*i%97)/4, float64(10+i*7%31)
		fmt.Fprintf(&parts[i/20_000], "town %d,%v,%d,%v\n", i/20_000, size, 1900+i%90, y)
		for _, sum := range []*[2]float64{&sums[i/20_000], &sums[2]} {
			sum[0], sum[1] = sum[0]+size, sum[1]+y
		}
	}
	row := func(label string, part int) string {
		return fmt.Sprintf("%s,%.0f,,%v\n", label, sums[part][0], sums[part][1])
	}
	rows := parts[0].String() + parts[1].String()
	want, err := read(Options{}, ".csv", header+rows, header+rows)
	if err != nil || want.Notes != nil {
		t.Fatal(want.Notes, err)
	}
	for name, text := range map[string]string{
		"no label": rows + row("", 2), "German": rows + row("Summe", 2), "on top": row("Total", 2) + rows,
		"subtotals":  parts[0].String() + row("town 0 Total", 0) + parts[1].String() + row("town 1 Total", 1) + row("All", 2),
		"statistics": rows + "Mean (n=40000),13,1950,25\nSD,7,26,9\nMax,25,1989,40\n",
	} {
		if got, err := read(Options{}, ".csv", header+text, header+text); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got.Fingerprint() != want.Fingerprint() || !strings.HasPrefix(got.Notes[0], "line ") {
			t.Errorf("%s: %v rows; left out %q", name, got.Ends, got.Notes)
		}
	}
}

func TestOrdinaryRowsAreNotTakenForSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, draw := range []func() float64{
		rng.NormFloat64, rng.ExpFloat64, func() float64 { return math.Exp(3 * rng.NormFloat64()) },
		func() float64 { return float64(rng.IntN(3) - 1) }, func() float64 { return math.Floor(rng.ExpFloat64()) },
	} {
		for range 300 {
			text := "a,y\n"
			for range 60 {
				text += fmt.Sprint(draw(), ",", draw(), "\n")
			}
			if got, err := read(Options{}, ".csv", text); err != nil || len(got.Targets) != 60 {
				t.Fatalf("%v, %v:\n%s", err, got.Notes, text)
			}
		}
	}
}

func TestFurtherFilesMatchColumnsByName(t *testing.T) {
	got, err := read(Options{}, ".csv", tidy, "Y;extra;Town;Size\nno;1;Basel;2,5\n")
	if err != nil || !strings.HasSuffix(dump(got), "; 2.5 <basel> <no>") || !slices.Equal(got.Ends, []int{4, 5}) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestLargeNumbersKeepTheirDifferences(t *testing.T) {
	got, err := read(Options{}, ".csv", "t,y\n1700000000.5,0\n1700000001.25,1\n")
	if err != nil || got.Row(1)[0]-got.Row(0)[0] != 0.75 {
		t.Errorf("%v, %v", got, err)
	}
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text bytes.Buffer
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		mark := "."
		if w.Comma != ',' && rapid.Bool().Draw(t, "comma") {
			mark = ","
		}
		numbers := append([]float64{0.5}, rapid.SliceOf(rapid.Float64Range(-1e9, 1e9)).Draw(t, "numbers")...)
		labels := rapid.SliceOfN(rapid.StringMatching(`w[a-z,;|"\n ]{0,6}z`), len(numbers), len(numbers)).Draw(t, "labels")
		_ = w.Write([]string{"label", "y"})
		for i, x := range numbers {
			_ = w.Write([]string{labels[i], strings.Replace(strconv.FormatFloat(x, 'g', -1, 64), ".", mark, 1)})
		}
		w.Flush()
		got, err := read(Options{Categorical: []string{"label"}}, ".csv", text.String())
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
	for _, text := range []string{tidy, "t\n;a;y\r0;1,5;\"x\"\"\"\r1;(2);?\rTotal;3;4", "a b y\n1 2024-01-01 5% 3\n"} {
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, noHeader bool) {
		got, err := read(Options{NoHeader: noHeader, Target: map[bool]string{true: "2"}[noHeader]}, ".csv", text, text)
		if err != nil {
			return
		}
		dump(got) // every category's code is in range
		if got.Ends[1] != 2*got.Ends[0] && len(got.Notes) == 0 || slices.ContainsFunc(got.Targets, func(y float64) bool { return math.IsNaN(y) || math.IsInf(y, 0) }) {
			t.Fatalf("rows %v, targets %v", got.Ends, got.Targets)
		}
	})
}
