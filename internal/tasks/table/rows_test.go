package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// untidyFile returns a long file with every kind of irregular cell and row, and its rows as dump writes them.
func untidyFile() (string, []string) {
	rng := rand.New(rand.NewPCG(1, 2))
	oneOf := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	var text strings.Builder
	var rows []string
	text.WriteString("town,size,late,y\r\n")
	for i := range 30_000 {
		town := oneOf("bern", "a,b", "two\nlines")
		size := float64(rng.IntN(9000)-4000) / 8
		sizeCell := fmt.Sprintf(oneOf("%v", " %v ", `"%v"`, "%.9e", "%.17f", "$%v"), size)
		if rng.IntN(9) == 0 {
			size = math.NaN()
			sizeCell = oneOf("", "NA")
		}
		late := ""
		if i > 20_000 {
			late = oneOf("", "p", "q")
		}
		fmt.Fprintf(&text, "\"%s\",%s,%s,%d%s\r\n", town, sizeCell, late, i, oneOf("", "", ",", ",,"))
		rows = append(rows, fmt.Sprintf("<%s> %v <%s> %d", late, size, fold(town), i))
		if i > 100 && rng.IntN(50) == 0 {
			text.WriteString(oneOf("", ",,,", "a note", "town,size,late,y", "bern,1,,") + "\r\n")
		}
	}
	return text.String(), rows
}

// Regular rows are parsed in batches on several goroutines, and irregular ones by another way.
func TestALongUntidyFileKeepsItsRowsAndTheirOrder(t *testing.T) {
	text, want := untidyFile()
	got := strings.Split(dump(mustRead(t, Options{}, text)), "; ")
	if !slices.Equal(got, want) {
		t.Errorf("%d rows, starting with %q; want %d, starting with %q", len(got), got[:3], len(want), want[:3])
	}

	_, err := read(Options{}, text+"bern,oops,,1\r\nbern,1,2,3,4\r\n")
	line := fmt.Sprintf("line %d,", strings.Count(text, "\n")+1)
	if err == nil || !strings.Contains(err.Error(), line) {
		t.Errorf("got %v, want the mistake on %s", err, line)
	}
}

// A section is some rows of a spreadsheet, with their sums.
type section struct {
	rows          string
	sizeSum, ySum float64
}

func newSection(town string, from, to int) section {
	var s section
	var rows strings.Builder
	for i := from; i < to; i++ {
		size := 1 + float64(i*i%97)/4
		y := float64(10 + i*7%31)
		fmt.Fprintf(&rows, "%s,%v,%d,%v\n", town, size, 1900+i%90, y)
		s.sizeSum += size
		s.ySum += y
	}
	s.rows = rows.String()
	return s
}

func (s section) sumRow(label string) string {
	return fmt.Sprintf("%s,%.0f,,%v\n", label, s.sizeSum, s.ySum)
}

func TestRowsOfSumsAreLeftOutWhateverTheirLabel(t *testing.T) {
	const header = "town,size,year,y\n"
	bern := newSection("Bern", 0, 20_000)
	basel := newSection("Basel", 20_000, 40_000)
	all := section{rows: bern.rows + basel.rows, sizeSum: bern.sizeSum + basel.sizeSum, ySum: bern.ySum + basel.ySum}
	want := mustRead(t, Options{}, header+all.rows, header+all.rows)
	if want.Notes != nil {
		t.Fatal(want.Notes)
	}

	withSubtotals := bern.rows + bern.sumRow("Bern Total") + basel.rows + basel.sumRow("Basel Total")
	cases := map[string]string{
		"no label":   all.rows + all.sumRow(""),
		"German":     all.rows + all.sumRow("Summe"),
		"on top":     all.sumRow("Total") + all.rows,
		"subtotals":  withSubtotals + all.sumRow("All"),
		"statistics": all.rows + "Mean (n=40000),13,1950,25\nSD,7,26,9\nMax,25,1989,40\n",
	}
	for name, rows := range cases {
		got := mustRead(t, Options{}, header+rows, header+rows)
		if got.Fingerprint() != want.Fingerprint() || !strings.HasPrefix(got.Notes[0], "line ") {
			t.Errorf("%s: %v rows; left out %q", name, got.Ends, got.Notes)
		}
	}
}

func TestOrdinaryRowsAreNotTakenForSums(t *testing.T) {
	const rows = 60
	rng := rand.New(rand.NewPCG(3, 4))
	distributions := []func() float64{
		rng.NormFloat64,
		rng.ExpFloat64,
		func() float64 { return math.Exp(3 * rng.NormFloat64()) },
		func() float64 { return float64(rng.IntN(3) - 1) },
		func() float64 { return math.Floor(rng.ExpFloat64()) },
	}
	for _, draw := range distributions {
		for range 300 {
			text := "a,y\n"
			for range rows {
				text += fmt.Sprint(draw(), ",", draw(), "\n")
			}
			if got := mustRead(t, Options{}, text); len(got.Targets) != rows {
				t.Fatalf("left out %q of:\n%s", got.Notes, text)
			}
		}
	}
}
