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
		"20060102 15:04:05", "20060102T150405", "20060102_150405", "2006-01-02T150405Z", "2006:01:02 15:04:05",
		"2006-01-02-15.04.05.000000", "2006-01-02-15-04-05", "Jan _2 2006  3:04:05:000PM", "[2006-01-02 15:04:05]",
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
		"2022-07-01": {"2022/07", "07-2022", "2022-7", "2022m7", "2022 M07", "FY2022 P7", "2022-07-01/2022-07-07"},
		"2022-01-15": {"Sat 15.01.22", "Sa, 15.01.22", "15-01-22 Sat", "15 ene 22", "2022_01_15"},
		"2022-01-08": {"2022 Week 2", "KW 2/2022"},
		"2023-07-01": {"2023-07", "7/2023", "2023M07", "2023年7月", "Jul-23", "juil.-23"},
		"2021-02-12": {"2021-W07", "2021W7", "Febrary 12th, 2021", "12 FEVRIER 2021", "12th Feb 21"},
		"2024-03-01": {"Mrz 24", "marzo de 2024", "1er mars 2024", "March 2024"},
		"2000-10-05": {"5-Oct", "05. Okt", "5-ott", "Oct 05", "October 5", "Thu, Oct 5"},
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
		"soon", "3 out of 10", "Set 12", "Gen 10", "Marketing 2020", "Junior 12", "SEPT6", "12 May Street",
		"version 1.2.3", "v1.2.3", "1.2.3-rc", "Chrome 120.0.1", "10.2.3.4", "INV-2024-03-12",
		"3:2", "1:23.456", "1.5 2.5", "10 20 30", "3 Series 2015", "1.5 2.5 3.5", "1.2.3 4",
		"1:100", "1:1600", "8:00-9:00", "SET-04", "Gen-10", "DEC-194", "2022.2.13 LTS", "IntelliJ 2020.2.1",
		"7/5/10 cm", "2019 Junior U12", "2006 Marathon 2", "555-12-1234", "2019/20",
		"INV-20231101-0012", "2094 W 24th St", "12 m 2000 kg",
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
	monthEnds := func(i int) time.Time { return first.AddDate(-5, i, -1) }
	twiceAMonth := func(i int) time.Time { return first.AddDate(0, i/2, i%2*14) }
	hourly := func(i int) time.Time { return first.Add(time.Duration(9*i) * time.Hour) }
	for _, c := range []struct {
		layout string
		dateOf func(int) time.Time
	}{
		{"06-01-02", daily}, {"02.01.06", daily}, {"01/02/06", daily}, {"Jan 02", daily}, {"2-Jan", daily},
		{"02/01/2006", monthly}, {"01/02/2006", monthly}, {"02/01/06", monthly}, {"01/02/06", monthly},
		{"06-01-02", monthly}, {"06-Jan", monthly}, {"Jan-06", monthly}, {"2006010215", hourly},
		{"02/01/06", monthEnds}, {"02.01.06", twiceAMonth}, {time.Stamp, hourly},
	} {
		var cells []string
		for i := range 100 {
			cells = append(cells, c.dateOf(i).Format(c.layout))
		}
		expectRisingTimes(t, c.layout, cells)
	}
}

func TestDatesWithoutYearsGoOnAcrossNewYear(t *testing.T) {
	var cells []string
	var rows []int
	for i := range 300 {
		cells = append(cells, time.Date(2022, time.July, 1+i, 0, 0, 0, 0, time.UTC).Format("2-Jan"))
		rows = append(rows, i)
	}
	for range 2 {
		if times, err := readTimes(cells, rows, Options{}); err != nil || times == nil || !slices.IsSorted(times) {
			t.Errorf("from %s, got %v and %v", cells[rows[0]], times, err)
		}
		slices.Reverse(rows)
	}
}

func TestTheHalfOfTheDayMayComeFirst(t *testing.T) {
	for _, cell := range []string{"2023/11/1 下午 02:30:00", "2023-11-01 오후 2:30:00", "2023年11月1日 午後2:30"} {
		if !hasReading(cell, time.Date(2023, time.November, 1, 14, 30, 0, 0, time.UTC)) {
			t.Error(cell)
		}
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

	for _, format := range []string{"%d GB %d MHz", "%d kgm at %d rpm", "%d x %d ml", "Round %d %d"} {
		var cells []string
		for i := range rows {
			cells = append(cells, fmt.Sprintf(format, 1+i%20, 2000+i%3))
		}
		if times, err := readTimes(cells, rows, Options{}); times != nil || err != nil {
			t.Errorf("%s gave %v and %v", cells[0], times, err)
		}
	}
}
