package table

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/testkit"
)

func hasReading(cell string, want time.Time) bool {
	date := splitDate(cell)
	times := date.readings()
	return slices.Contains(times[:], float64(want.Unix()))
}

func TestWrittenDatesGiveTheirTime(t *testing.T) {
	layouts := []string{
		time.DateTime, time.RFC3339, time.RFC1123, time.RFC1123Z, time.RFC850, time.ANSIC, time.UnixDate, time.RubyDate,
		"02/01/2006 15:04:05", "1/2/06 3:04:05 PM", "2.1.2006 15:04:05", "1/2/06 15.04.05", "2006-01-02_15.04.05",
		"January 2, 2006 15:04:05", "02-Jan-06 15:04:05", "02/Jan/2006:15:04:05 -0700", "02Jan2006:15:04:05",
		"2006-Jan-02 15:04:05.000", "2006-01-02 15:04:05 -0700 MST", "15:04:05 2006-01-02",
		"2006-01-02 3:04:05 pm America/Lima", "2006-01-02 15:04:05 America/Lima",
	}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(0, 3e9).Draw(t, "time"), 0).UTC()
		for _, layout := range layouts {
			if cell := want.Format(layout); !hasReading(cell, want) || !isWrittenDate(cell) {
				t.Fatalf("%s is not read as %v", cell, want)
			}
		}
	})
}

func TestPartialAndMisspelledDates(t *testing.T) {
	for day, cells := range map[string][]string{
		"2024-07-01": {"2024Q3", "2024-q3", "Q3 2024", "Q3-2024", "Q32024"},
		"2023-07-01": {"2023-07", "7/2023", "2023M07", "2023年7月", "Jul-23", "juil.-23"},
		"2021-02-12": {"2021-W07", "2021W7", "Febrary 12th, 2021", "12 FEVRIER 2021", "12th Feb 21"},
		"2024-03-01": {"Mrz 24", "marzo de 2024", "1er mars 2024", "March 2024"},
		"2000-10-05": {"5-Oct", "05. Okt", "5-ott"},
	} {
		want, err := time.Parse(time.DateOnly, day)
		testkit.Check(t, err)
		for _, cell := range cells {
			if !hasReading(cell, want) || !isWrittenDate(cell) {
				t.Errorf("%s is not read as %s", cell, day)
			}
		}
	}
}

func TestWhatOnlyResemblesADate(t *testing.T) {
	for _, cell := range []string{
		"soon", "3 out of 10", "Set 12", "Gen 10", "Marketing 2020", "Junior 12", "May 5", "12 May Street",
		"version 1.2.3", "v1.2.3", "1.2.3-rc", "Chrome 120.0.1", "10.2.3.4", "INV-2024-03-12",
		"3:2", "1:23.456", "1.5 2.5", "10 20 30", "3 Series 2015", "1.5 2.5 3.5", "1.2.3 4",
	} {
		if isWrittenDate(cell) {
			t.Errorf("%s is a date", cell)
		}
	}
}

// spellings returns 400 times, 25 hours apart, as the ICU library in Node.js writes them for each locale and style.
func spellings(t *testing.T, locales string) map[string][]string {
	testkit.Need(t, "node", "--version")
	const script = `
		const times = Array.from({length: 400}, (_, i) => new Date(Date.UTC(2023, 10, 1, 25 * i, 30)));
		const all = {toString: times.map(String)};
		for (const locale of process.argv[1].split(" "))
			for (const dateStyle of ["short", "medium", "long", "full"])
				for (const timeStyle of [undefined, "short", "long"]) {
					const format = new Intl.DateTimeFormat(locale, {dateStyle, timeStyle, timeZone: "UTC"});
					all[[locale, dateStyle, timeStyle].join(" ")] = times.map(format.format);
				}
		console.log(JSON.stringify(all));`
	output, err := exec.Command("node", "-e", script, locales).Output()
	testkit.Check(t, err)
	var all map[string][]string
	testkit.Check(t, json.Unmarshal(output, &all))
	return all
}

// readTimes reads the cells in the order of rows, and returns the times in that of the cells.
func readTimes(cells []string, rows []int, options Options) ([]float64, error) {
	var text strings.Builder
	text.WriteString("when,x,y\n")
	for _, i := range rows {
		fmt.Fprintf(&text, "\"%s\",%d.5,%d.5\n", cells[i], i*i%7, i%5)
	}
	table, err := read(options, text.String())
	if err != nil || len(table.Times) == 0 {
		return nil, err
	}
	times := make([]float64, len(cells))
	for row, i := range rows {
		times[i] = table.Times[0].Values[row]
	}
	return times, nil
}

func expectRisingTimes(t *testing.T, name string, cells []string) {
	t.Helper()
	shuffled := rand.New(rand.NewPCG(1, 2)).Perm(len(cells))
	byText := slices.Clone(shuffled)
	slices.SortFunc(byText, func(a, b int) int { return strings.Compare(cells[a], cells[b]) })
	for _, rows := range [][]int{slices.Sorted(slices.Values(shuffled)), shuffled, byText} {
		times, err := readTimes(cells, rows, Options{})
		if err != nil || countTimes(times) != len(cells) || !slices.IsSorted(times) {
			t.Errorf("%s, such as %s, gives no rising times: %v", name, cells[len(cells)/2], err)
			return
		}
	}
}

func TestDatesOfManyLocalesPutTheRowsInOrder(t *testing.T) {
	const locales = "en-US en-GB en-IN de de-AT fr fr-CA es es-MX it pt-BR pt-PT nl sv da nb id ro hu tr pl ru ja zh ko"
	for name, cells := range spellings(t, locales) {
		expectRisingTimes(t, name, cells)
	}
}

func TestAColumnDecidesWhichNumberIsTheDay(t *testing.T) {
	first := time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC)
	daily := func(i int) time.Time { return first.AddDate(0, 0, i) }
	monthly := func(i int) time.Time { return first.AddDate(0, i, 0) }
	for layout, dateOf := range map[string]func(int) time.Time{
		"06-01-02": daily, "02.01.06": daily, "01/02/06": daily, "02/01/2006": monthly, "01/02/2006": monthly,
	} {
		var cells []string
		for i := range 100 {
			cells = append(cells, dateOf(i).Format(layout))
		}
		expectRisingTimes(t, layout, cells)
	}
}

func TestMonthsOfAnUnknownLanguageAreNamedAsTheCause(t *testing.T) {
	all := spellings(t, "cs fi el")
	rows := rand.New(rand.NewPCG(1, 2)).Perm(400)
	for _, name := range []string{"cs long ", "fi full ", "el medium "} {
		_, err := readTimes(all[name], rows, Options{})
		if err == nil || !strings.Contains(err.Error(), "names no month") {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := readTimes(all[name], rows, Options{NoTime: true}); err != nil {
			t.Errorf("%s without a time: %v", name, err)
		}
	}

	var models []string
	for i := range rows {
		models = append(models, fmt.Sprintf("%d Series %d", 1+i%8, 2010+i%9))
	}
	if times, err := readTimes(models, rows, Options{}); times != nil || err != nil {
		t.Errorf("models of cars gave %v and %v", times, err)
	}
}
