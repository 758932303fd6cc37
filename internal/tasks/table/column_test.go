package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestUselessColumnsAreLeftOutUnlessNamed(t *testing.T) {
	text := "n,shuffled,CustomerID,name,born,when,empty,code,paid,y\n"
	for i := range 1200 {
		day := 1 + i%28
		text += fmt.Sprintf("%d,%d,%d,Person %d,%d March 1990,2024-01-%02dT10:00:00Z,,%d,%d,%d\n",
			2*i, i*7%1200, i*i, i, day, day, i%3, i%7, i/600)
	}

	got := mustRead(t, Options{Categorical: []string{"code"}}, text)
	wantNotes := []string{
		"CustomerID (an id)",
		"born (dates)",
		"when (dates)",
		"empty (empty)",
		"n (a row counter)",
		"name (names, ids or free text)",
		"shuffled (a row counter)",
	}
	if !slices.Equal(got.Notes, wantNotes) || !strings.HasPrefix(dump(got), "<0> 0 0; <1> 1 0; <2> 2 0; <0> 3 0") {
		t.Errorf("left out %q, and kept %.40s", got.Notes, dump(got))
	}

	got = mustRead(t, Options{Features: []string{"N", "born"}}, text)
	if len(got.Features) != 2 || got.Notes != nil {
		t.Errorf("with two features named, kept %d and left out %q", len(got.Features), got.Notes)
	}

	_, err := read(Options{Categorical: []string{"name"}}, text)
	if err == nil || !strings.Contains(err.Error(), "limit of 1,000 categories") {
		t.Errorf("too many categories: %v", err)
	}
}

func TestUnitsAndCountedDates(t *testing.T) {
	const text = `mass;date;class;y
1,5 kg;45000;1st;0
2 kg;45007;3rd;1
7 kg;45003;3rd;0
;45003;3rd;0
4kg;45001;3rd;1
9 kg;45100;3rd;1
`
	const want = "<1st> 1.5 0; <3rd> 2 1; <3rd> 7 0; <3rd> NaN 0; <3rd> 4 1; <3rd> 9 1"
	if got := dump(mustRead(t, Options{}, text)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFurtherFilesMatchColumnsByName(t *testing.T) {
	got := mustRead(t, Options{}, tidy, "Y;extra;Town;Size\nno;1;Basel;2,5\n")
	if !strings.HasSuffix(dump(got), "; 2.5 <basel> <no>") || !slices.Equal(got.Ends, []int{4, 5}) {
		t.Errorf("%s, with files ending at %v", dump(got), got.Ends)
	}
}

func TestLargeNumbersKeepTheirDifferences(t *testing.T) {
	got := mustRead(t, Options{}, "t,y\n1700000000.5,0\n1700000001.25,1\n")
	if difference := got.Row(1)[0] - got.Row(0)[0]; difference != 0.75 {
		t.Errorf("the rows differ by %v", difference)
	}
}
