package table

import (
	"fmt"
	"slices"
	"testing"
)

// The first rows have so many different targets that only a column with gaps there can still copy the rest.
func TestACopyOfTheTargetIsFoundBehindItsGaps(t *testing.T) {
	const (
		rows    = 400
		gapRows = 150
	)
	for _, hasGaps := range []bool{true, false} {
		text := "other,copy,y\n"
		for row := range rows {
			target := row % 5
			if row < gapRows {
				target = 10 + row
			}
			label := fmt.Sprint(target*target*target%1009, ".5")
			if row < gapRows && hasGaps {
				label = ""
			}
			text += fmt.Sprintf("%d,%s,%d.25\n", row*row%7, label, target)
		}
		notes := mustRead(t, Options{}, text).Notes
		if slices.Contains(notes, "copy ("+asTarget+")") != hasGaps {
			t.Errorf("with gaps %v, the notes are %q", hasGaps, notes)
		}
	}
}
