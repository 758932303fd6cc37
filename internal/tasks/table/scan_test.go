package table

import (
	"fmt"
	"strings"
	"testing"
)

// scan returns the inputs of the tidy file's model, as a text has them.
func scan(name, text string) (string, error) {
	request := Request{Inputs: []Column{{Name: "size"}, {Name: "town", Categories: []string{"bern"}}}}
	scanner, err := NewScanner(strings.NewReader(text), name, request)
	if err != nil {
		return "", err
	}
	var rows []string
	err = scanner.Each(func(_ []string, inputs []Cell) error {
		rows = append(rows, fmt.Sprintf("%v <%s>", inputs[0].Number, inputs[1].Category))
		return nil
	})
	return strings.Join(rows, "; "), err
}

func TestEveryFormScansLikeTheTidyFile(t *testing.T) {
	for name, text := range tidyForms {
		want := "1.5 <zürich>; -1200.25 <bern>; NaN <bern>; 3 <>"
		if name == "no target" {
			want += "; 7 <bern>"
		}
		if got, err := scan(name, text); got != want || err != nil {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestARowWithOnlyACategoryIsNoNote(t *testing.T) {
	got, err := scan("", "town,size,other\nBern,,\nBasel,2,\nSource: a survey,,\n")
	if got != "NaN <bern>; 2 <basel>" || err != nil {
		t.Errorf("%s, %v", got, err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(tidy)
	f.Add("t\n;size;town;id\r0;1,5;\"x\"\"\"\r1;(2);?\rTotal;3;4")
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := scan("", text)
		if strings.HasPrefix(got, "+Inf") {
			t.Fatalf("a number is infinite: %s", got)
		}
	})
}
