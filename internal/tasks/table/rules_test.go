package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// tableWith returns 120 rows of a column, a column of noise, and a target.
func tableWith(name string, cell, target func(i int) any) string {
	rng := rand.New(rand.NewPCG(1, 2))
	text := name + ",noise,y\n"
	for i := range 120 {
		text += fmt.Sprintf("%v,%.4f,%v\n", cell(i), rng.Float64(), target(i))
	}
	return text
}

func scattered(i int) any { return i * i % 7 % 2 }

func formatted(format string, number func(i int) int) func(int) any {
	return func(i int) any { return fmt.Sprintf(format, number(i)) }
}

func TestWhatBecomesOfAColumn(t *testing.T) {
	const (
		asNumbers    = "numbers"
		asCategories = "categories"
	)
	each := func(i int) int { return i }
	inFours := func(i int) int { return i / 4 }
	halves := func(i int) any { return i / 60 }
	measured := func(i int) any { return float64(i*i%31) / 3 }
	ticket := func(i int) any { return fmt.Sprint([]string{"", "", "PC "}[i%3], 17000+37*i) }
	cases := []struct {
		name         string
		cell, target func(int) any
		want         string
	}{
		{name: "booking", cell: ticket, want: asID},
		{name: "parcel", cell: formatted("%010d", func(i int) int { return 7919 * i }), want: asID},
		{name: "card", cell: func(i int) any { return 41_000_003 + 7919*i }, want: asID},
		{name: "donor", cell: formatted("D%03d", inFours), want: asID},
		{name: "subject", cell: func(i int) any { return i / 10 }, want: asID},
		{name: "patient_id", cell: formatted("name%d", inFours), want: asID},
		{name: "Row Id.", cell: func(i int) any { return i * 37 % 1000 }, want: asID},
		{name: "patient", cell: func(i int) any { return i % 3 / 2 }, want: asNumbers},
		{name: "town", cell: formatted("town%d", inFours), want: asCategories},
		{name: "grade", cell: formatted("A%d", func(i int) int { return i % 5 }), want: asCategories},
		{name: "month", cell: formatted("%02d", func(i int) int { return 1 + i%12 }), want: asNumbers},
		{name: "n", cell: formatted("%d", each), want: asRowCounter},
		{name: "n", cell: func(i int) any { return 6*i + i%2 }, target: halves, want: asRowCounter},
		{name: "n", cell: formatted("%d", each), target: func(i int) any { return i * i }, want: asRowCounter},
		{name: "dose_mg", cell: formatted("%d", each), target: halves, want: asNumbers},
		{name: "vintage", cell: func(i int) any { return 1900 + i }, want: asNumbers},
		{name: "x", cell: formatted("%d", each), target: func(i int) any { return i + i*i%23 }, want: asNumbers},
		{name: "status", cell: func(i int) any { return []string{"stay", "go"}[scattered(i).(int)] }, want: asTarget},
		{name: "reason", cell: func(i int) any { return []string{"", "price"}[scattered(i).(int)] }, want: asTarget},
		{name: "cents", cell: func(i int) any { return 100 * measured(i).(float64) }, target: measured, want: asTarget},
		{name: "hint", cell: func(i int) any { return scattered(max(i, 1)) }, want: asNumbers},
	}
	for _, c := range cases {
		if c.target == nil {
			c.target = scattered
		}
		read := mustRead(t, Options{}, tableWith(c.name, c.cell, c.target))
		got := strings.Join(read.Notes, "; ")
		if i := slices.IndexFunc(read.Features, func(f Column) bool { return f.Name == c.name }); i >= 0 {
			got = asNumbers
			if read.Features[i].Categories != nil {
				got = asCategories
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, such as %v: %s, want %s", c.name, c.cell(5), got, c.want)
		}
	}
}

func TestAFewBadCellsAreNoCodes(t *testing.T) {
	cell := func(i int) any {
		if i%40 == 7 {
			return fmt.Sprint("l", i)
		}
		return 13 * i
	}
	_, err := read(Options{}, tableWith("mass", cell, scattered))
	if err == nil || !strings.Contains(err.Error(), `line 9, column "mass": "l7" is not a number`) {
		t.Error(err)
	}
}

func TestTheTargetStaysIfFeaturesNamesIt(t *testing.T) {
	got := mustRead(t, Options{Features: []string{"copy"}}, tableWith("copy", scattered, scattered))
	if len(got.Features) != 1 {
		t.Error(got.Notes)
	}
}

func TestWhichSpellingsAreOneCategory(t *testing.T) {
	cases := map[string]int{
		"male|Male|MALE| male ":               1,
		"no|No|NO":                            1,
		"New York|new  york|NEW YORK|Newyork": 2,
		"Zürich|ZÜRICH":                       1,
		"AA|Aa|aa":                            3,
		"AAA|Aaa|aaa":                         3,
		"AABB|AaBb|aabb":                      3,
		"a1|A1":                               2,
		"250.1|250.10|428|428.0":              4,
		"EU|NA|US|":                           4,
		"YES|NO|NA|":                          3,
	}
	for cells, want := range cases {
		text := "c,y\n" + strings.ReplaceAll(cells, "|", ",1\n") + ",0\n"
		got := mustRead(t, Options{Categorical: []string{"c"}}, text)
		if len(got.Features[0].Categories) != want {
			t.Errorf("%s became %q", cells, got.Features[0].Categories)
		}
	}
	got := mustRead(t, Options{}, "sex,y\nMale,0\nmale,1\nfemale,0\nfemale,1\n")
	if !slices.Equal(got.Merges, []string{"Male = male in sex"}) {
		t.Error(got.Merges)
	}
}

func TestNAIsAClassAmongAbbreviationsOrOnRequest(t *testing.T) {
	if got := dump(mustRead(t, Options{}, "x,y\n.5,NA\n.1,EU\n.2,\n")); got != "0.5 <NA>; 0.1 <EU>" {
		t.Error(got)
	}
	const text = "x,y\n.5,NA\n.1,Europe\n"
	if got := dump(mustRead(t, Options{}, text)); got != "0.1 <europe>" {
		t.Error(got)
	}
	if got := dump(mustRead(t, Options{OnlyEmptyIsMissing: true}, text)); got != "0.5 <NA>; 0.1 <europe>" {
		t.Error(got)
	}
}

func TestMissingNumbersMatchByValue(t *testing.T) {
	options := Options{Missing: []string{"-999"}}
	const want = "NaN 1.5; NaN 2.5; -9990 3.5"
	for _, text := range []string{
		"x,y\n-999.0,1.5\n-9.99e2,2.5\n-9990,3.5\n4,-999.000\n",
		"x;y\n-999,0;1,5\n-999,000;2,5\n-9990;3,5\n4;-999,00\n",
	} {
		if got := dump(mustRead(t, options, text)); got != want {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestATabAmongSpacesIsOneMoreSpace(t *testing.T) {
	const rows = "18.5   8\t\"a b\"\n25.5   4\t\"a b\"\n"
	const want = "8 <a b> 18.5; 4 <a b> 25.5"
	if got := dump(mustRead(t, Options{NoHeader: true, Target: "1"}, rows)); got != want {
		t.Error(got)
	}
	if got := dump(mustRead(t, Options{}, "y   cylinders\tname\n"+rows)); got != want {
		t.Error(got)
	}
	got := dump(mustRead(t, Options{}, "a\tplace\ty\n1.5\t4.5 7.5\t0\n2.5\t4.5 7.5\t1\n"))
	if got != "1.5 <4.5 7.5> 0; 2.5 <4.5 7.5> 1" {
		t.Error(got)
	}
}

func TestInputsThatSumToTheTargetAreNamed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for noise, want := range map[float64]string{0: "casual + members - refunds", 5: ""} {
		text := "casual,members,refunds,warm,y\n"
		for range 100 {
			casual := rng.IntN(100)
			members := rng.IntN(500)
			refunds := rng.IntN(9)
			total := float64(casual+members-refunds) + noise*rng.NormFloat64()
			text += fmt.Sprintf("%d,%d,%d,%v,%v\n", casual, members, refunds, rng.Float64(), total)
		}
		if got := mustRead(t, Options{}, text).SumOfInputs(); got != want {
			t.Errorf("with noise %v: %q", noise, got)
		}
	}
}
