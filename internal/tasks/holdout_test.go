package tasks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/tasks/table"
)

// loadRows loads a table whose target is y, with a fifth of the rows to validate and a fifth to test.
func loadRows(t *testing.T, task *Task, options table.Options, header string, rows []string) *Data {
	t.Helper()
	options.Target = "y"
	path := writeFile(t, header+"\n"+strings.Join(rows, "\n")+"\n")
	fifth := Holdout{Share: 0.2}
	return load(t, task, &Source{File: path, Options: options, Validation: fifth, Test: fifth})
}

func makeRows(count int, row func(i int, rng *rand.Rand) string) []string {
	rng := rand.New(rand.NewPCG(5, 6))
	rows := make([]string, count)
	for i := range rows {
		rows[i] = row(i, rng)
	}
	return rows
}

// straddles reports whether rows with one key are in different parts of a split.
func straddles(split *Split, key func(row int) int) bool {
	parts := map[int]int{}
	for part, rows := range [][]int32{split.train, split.validation, split.test} {
		for _, row := range rows {
			if earlier, ok := parts[key(int(row))]; ok && earlier != part {
				return true
			}
			parts[key(int(row))] = part
		}
	}
	return false
}

func day(i int) time.Time { return time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC) }

func TestRowsOfOneIDStayTogether(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		patients := rapid.IntRange(12, 60).Draw(r, "patients")
		format := rapid.SampledFrom([]string{"%d", "P%03d", "%06d"}).Draw(r, "format")
		options := table.Options{Ignore: rapid.SliceOfN(rapid.Just("patient_id"), 0, 1).Draw(r, "ignore")}
		rows := makeRows(5*patients+3, func(i int, rng *rand.Rand) string {
			return fmt.Sprintf(format+",%v,%d", i%patients, rng.Float64(), i%patients%2)
		})
		data := loadRows(t, logistic, options, "patient_id,x,y", rows)
		split := data.Split(rapid.Int64Range(0, 99).Draw(r, "seed"))
		if straddles(split, func(row int) int { return row % patients }) {
			r.Fatal(data.Describe())
		}
		for _, part := range [][]int32{split.validation, split.test} {
			if share := float64(len(part)) / float64(len(rows)); share < 0.1 || share > 0.33 {
				r.Fatalf("%d of %d rows are held out", len(part), len(rows))
			}
		}
	})
}

func TestGroupNamesTheColumnOrTurnsGroupsOff(t *testing.T) {
	rows := makeRows(200, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("%d,%c,%v,%v", i/4, 'a'+i%5, rng.Float64(), rng.Float64())
	})
	const header = "visit_id,site,x,y"
	if straddles(loadRows(t, linear, table.Options{Group: "Site"}, header, rows).Split(0), func(row int) int {
		return row % 5
	}) {
		t.Error("a site is on both sides")
	}
	if !loadRows(t, linear, table.Options{NoGroup: true}, header, rows).arrangement.IsFree() {
		t.Error("groups are on")
	}
}

func TestCopiesStayTogetherUnlessChanceExplainsThem(t *testing.T) {
	originals := makeRows(100, func(_ int, rng *rand.Rand) string {
		return fmt.Sprintf("%.3f,%.3f,%d", rng.Float64(), rng.Float64(), rng.IntN(2))
	})
	data := loadRows(t, logistic, table.Options{}, "a,b,y", slices.Concat(originals, originals[:40]))
	if straddles(data.Split(1), func(row int) int { return row % 100 }) {
		t.Error(data.Describe())
	}

	for _, values := range []int{2, 5, 12, 30} {
		rows := makeRows(600, func(_ int, rng *rand.Rand) string {
			a := rng.IntN(values)
			return fmt.Sprintf("%d,%d,%d,%d", a, a+rng.IntN(3), rng.IntN(values), (a+rng.IntN(4)/3)%2)
		})
		if data := loadRows(t, logistic, table.Options{}, "a,b,c,y", rows); !data.arrangement.IsFree() {
			t.Errorf("%d values: %s", values, data.Describe())
		}
	}
}

func TestRowsOfAFewFlagsAreNoCopies(t *testing.T) {
	rows := makeRows(3000, func(_ int, rng *rand.Rand) string {
		rate := []float64{0.05, 0.05, 0.4}[rng.IntN(3)] // some customers buy much, so the flags go together
		return flags(9, rate, rng)
	})
	if data := loadRows(t, logistic, table.Options{}, "a,b,c,d,e,f,g,h,y", rows); !data.arrangement.IsFree() {
		t.Error(data.Describe())
	}
}

func TestCopiesAreFoundAmongManyRareFlags(t *testing.T) {
	const columns = 130
	originals := makeRows(200, func(i int, rng *rand.Rand) string {
		return fmt.Sprint(flags(columns, 0.05, rng), ",", i%2)
	})
	header := ""
	for column := range columns {
		header += fmt.Sprint("symptom", column, ",")
	}
	data := loadRows(t, logistic, table.Options{}, header+"y", slices.Repeat(originals, 10))
	if straddles(data.Split(0), func(row int) int { return row % len(originals) }) {
		t.Error(data.Describe())
	}
}

func flags(count int, rate float64, rng *rand.Rand) string {
	cells := slices.Repeat([]string{"0"}, count)
	for i := range cells {
		if rng.Float64() < rate {
			cells[i] = "1"
		}
	}
	return strings.Join(cells, ",")
}

func TestAnIDOfAFewKindsMakesNoGroups(t *testing.T) {
	rows := makeRows(300, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("%s,%v,%v", []string{"1", "2", "", "", ""}[i%5], rng.Float64(), rng.Float64())
	})
	if data := loadRows(t, linear, table.Options{}, "package_id,x,y", rows); !data.arrangement.IsFree() {
		t.Error(data.Describe())
	}
}

func TestAGroupThatDwarfsTheShareIsTrainedOn(t *testing.T) {
	rows := makeRows(1000, func(i int, rng *rand.Rand) string {
		return fmt.Sprintf("%d,%v,%v", max(i/2, 225), rng.Float64(), rng.Float64()) // a guest account has 45%
	})
	data := loadRows(t, linear, table.Options{}, "user_id,x,y", rows)
	for seed := range int64(20) {
		if split := data.Split(seed); len(split.validation) != 200 || len(split.test) != 200 {
			t.Fatal(split.Describe())
		}
	}
}

func TestASeriesIsValidatedAndTestedOnItsLatestRows(t *testing.T) {
	const count = 200
	orders := map[string]func(int) int{
		"rising":   func(i int) int { return i },
		"falling":  func(i int) int { return count - 1 - i },
		"shuffled": func(i int) int { return i * 77 % count },
		"two":      func(i int) int { return i % (count / 2) },
	}
	for name, dayOf := range orders {
		for _, layout := range []string{time.DateOnly, "02/01/2006", "1/2/2006", "20060102"} {
			rows := makeRows(count, func(i int, rng *rand.Rand) string {
				target := float64(dayOf(i)) + rng.Float64()
				return fmt.Sprintf("%s,%v,%v", day(dayOf(i)).Format(layout), rng.Float64(), target)
			})
			split := loadRows(t, linear, table.Options{}, "when,x,y", rows).Split(3)
			byDay := func(a, b int32) int { return dayOf(int(a)) - dayOf(int(b)) }
			inOrder := byDay(slices.MaxFunc(split.train, byDay), slices.MinFunc(split.validation, byDay)) < 0 &&
				byDay(slices.MaxFunc(split.validation, byDay), slices.MinFunc(split.test, byDay)) < 0
			if !inOrder || len(split.test) != 40 || len(split.validation) != 40 {
				t.Errorf("%s, %s: %s", name, layout, split.Describe())
			}
		}
	}
}

func TestAPartOfTheYearRefinesItInAnySpelling(t *testing.T) {
	german := strings.Fields("Januar Februar März April Mai Juni Juli August September Oktober November Dezember")
	cases := []struct {
		column  string
		perYear int
		spell   func(n int) any
	}{
		{column: "month", perYear: 12, spell: func(n int) any { return n }},
		{column: "Month", perYear: 12, spell: func(n int) any { return time.Month(n) }},
		{column: "MONTH", perYear: 12, spell: func(n int) any { return strings.ToUpper(time.Month(n).String()[:3]) }},
		{column: "Monat", perYear: 12, spell: func(n int) any { return german[n-1] }},
		{column: "quarter", perYear: 4, spell: func(n int) any { return fmt.Sprint("Q", n) }},
		{column: "week", perYear: 52, spell: func(n int) any { return n }},
	}
	const rowsEach = 5
	for _, c := range cases {
		count := 5 * c.perYear * rowsEach // five years alone would be no series
		rows := makeRows(count, func(i int, rng *rand.Rand) string {
			part := i / rowsEach
			year := 2020 + part/c.perYear
			if i == 1 && c.column == "Month" {
				return fmt.Sprintf("%d,Jnauary,0.5,0.5", year) // one slip must not undo the series
			}
			return fmt.Sprintf("%d,%v,%v,%v", year, c.spell(1+part%c.perYear), rng.Float64(), rng.Float64())
		})
		split := loadRows(t, linear, table.Options{}, "year,"+c.column+",x,y", rows).Split(0)
		if slices.Max(split.train) > slices.Min(split.validation) || int(slices.Min(split.test)) != count*4/5 {
			t.Errorf("%s: %s", c.column, split.Describe())
		}
	}
}

func TestADateAloneMakesNoSeries(t *testing.T) {
	rows := makeRows(300, func(_ int, rng *rand.Rand) string {
		return fmt.Sprintf("%s,%v,%v", day(rng.IntN(900)).Format(time.DateOnly), rng.Float64(), rng.Float64())
	})
	if data := loadRows(t, linear, table.Options{}, "joined,x,y", rows); !data.arrangement.IsFree() {
		t.Error(data.Describe())
	}
	if data := loadRows(t, linear, table.Options{Time: "joined"}, "joined,x,y", rows); data.arrangement.Times == nil {
		t.Error(data.Describe())
	}
}

func TestAPanelIsSplitByTimeUnlessItsIDDecidesTheTarget(t *testing.T) {
	for _, decides := range []bool{false, true} {
		rows := makeRows(600, func(i int, rng *rand.Rand) string {
			target := i % 20 % 2
			if !decides {
				target = rng.IntN(2)
			}
			return fmt.Sprintf("%s,%d,%v,%d", day(i/20).Format(time.DateOnly), i%20, rng.Float64(), target)
		})
		data := loadRows(t, logistic, table.Options{}, "date,shop_id,x,y", rows)
		if (data.arrangement.Groups != nil) != decides || (data.arrangement.Times != nil) == decides {
			t.Error(data.Describe())
		}
	}
}

func TestInputsOfCategoriesGapsAndUnscaledNumbers(t *testing.T) {
	path := writeFile(t, "size,coat,y\n1000.5,long,1\n1002.5,short,2\n,long,4\n")
	split := load(t, linear, &Source{File: path, Options: table.Options{Target: "y"}, Unscaled: true}).Split(0)
	for row, want := range [][]float32{{0, 0, 1, 1000.5}, {0, 0, 1, 1002.5}, {0, 1, 1, 1001.5}} {
		got := slices.Sorted(slices.Values(paddedRow(&split.prepared, row)[1:5]))
		if !slices.Equal(got, want) {
			t.Errorf("row %d has the inputs %v, want %v", row, got, want)
		}
	}
	want := []string{markSubjects[oneHotMark], markSubjects[gapsMark], markSubjects[unscaledMark]}
	values, _, _ := strings.Cut(split.Fingerprint, markSeparator)
	if got := Compare(values, split.Fingerprint); got.InValues || !slices.Equal(got.InPreparation, want) {
		t.Errorf("%s differs from its values by %+v", split.Fingerprint, got)
	}
}

func TestNumericClassesAreSpelledAsInTheFile(t *testing.T) {
	path := writeFile(t, "x,y\n.1,250.1\n.2,250.10\n.3,01\n.4,1.0\n")
	data := load(t, softmax, &Source{File: path, Options: table.Options{Target: "y"}})
	want := []string{"01", "250.1", "250.10"}
	if !slices.Equal(data.Labels, want) || !slices.Equal(data.targets, []float64{1, 2, 0, 0}) {
		t.Errorf("the classes are %q, and the rows have %v", data.Labels, data.targets)
	}
}
