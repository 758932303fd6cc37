package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sweep/sweep/internal/support/words"
)

// A layout says how one file is arranged.
type layout struct {
	separator byte
	names     []string // "" for a column without a name
	lastLine  int      // the data starts after this line
}

// separators is in order of preference: a comma may be a decimal comma, and a space may be anything.
const separators = "\t;|, "

// searchRows is how far down a header is looked for.
const searchRows = 100

func fold(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))
}

// findLayout tries each separator on the start of a file, and prefers one whose rows are as wide as its header.
func findLayout(head []byte, o Options) (layout, error) {
	var found []layout
	var widest []string
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(head, separator) < 0 {
			continue
		}
		var rows []row
		err := eachFirstRow(head, separator, searchRows, func(r row) { rows = append(rows, row{slices.Clone(r.cells), r.line}) })
		if errors.Is(err, errEncoding) {
			return layout{}, err
		}
		if separator == ' ' && (len(found) > 0 || len(widest) > 1) {
			break
		}
		for i, candidate := range rows {
			if filled(candidate.cells) > filled(widest) && evenWidth(rows[i:], len(candidate.cells)) {
				widest = candidate.cells
			}
			l, ok := layoutFrom(candidate, separator, o)
			if !ok {
				continue
			}
			if !o.NoHeader && hasRowNames(rows[i+1:], len(l.names)) {
				l.names = append([]string{""}, l.names...)
			}
			if evenWidth(rows[i+1:], len(l.names)) {
				return l, nil
			}
			found = append(found, l)
		}
	}
	switch {
	case len(found) > 0: // reading it will name the uneven row
		return slices.MaxFunc(found, func(a, b layout) int { return len(a.names) - len(b.names) }), nil
	case len(widest) < 2:
		return layout{}, errors.New("found no rows of two or more columns, separated by commas, semicolons, tabs or bars")
	case mostlyNumbers(widest):
		return layout{}, fmt.Errorf("no row holds the target's name %q; if the file has no header, set header = false and number the target from 1 to %d", o.Target, len(widest))
	}
	return layout{}, words.Unknown("target column", o.Target, widest)
}

func layoutFrom(r row, separator byte, o Options) (layout, bool) {
	if filled(r.cells) < 2 {
		return layout{}, false
	}
	if o.NoHeader {
		names := make([]string, len(r.cells))
		for i := range names {
			names[i] = strconv.Itoa(i + 1)
		}
		return layout{separator, names, r.line - 1}, true
	}
	holdsTarget := slices.ContainsFunc(r.cells, func(cell string) bool { return fold(cell) == fold(o.Target) })
	// A target such as 15 also turns up among the data. pandas numbers unnamed columns 0, 1, 2.
	isData := mostlyNumbers([]string{o.Target}) && mostlyNumbers(r.cells) && !countsUp(r.cells)
	return layout{separator, r.cells, r.line}, holdsTarget && !isData
}

func mostlyNumbers(cells []string) bool {
	numbers := 0
	for _, cell := range cells {
		if isNumber(cell) {
			numbers++
		}
	}
	return 2*numbers > filled(cells)
}

func countsUp(cells []string) bool {
	for i := 2; i < len(cells); i++ {
		if previous, err := strconv.Atoi(cells[i-1]); err != nil || cells[i] != strconv.Itoa(previous+1) {
			return false
		}
	}
	return len(cells) > 2
}

// evenWidth reports whether there are rows, and nearly all have the given width.
func evenWidth(rows []row, width int) bool {
	even := 0
	for _, r := range rows {
		if len(r.cells) >= width && filled(r.cells[width:]) == 0 {
			even++
		}
	}
	return even > 0 && even >= len(rows)*3/4
}

// hasRowNames detects R's write.table, whose rows start with a unique name that the header omits.
func hasRowNames(rows []row, width int) bool {
	seen, padded := map[string]bool{}, true
	for _, r := range rows {
		if len(r.cells) != width+1 || seen[r.cells[0]] {
			return false
		}
		seen[r.cells[0]], padded = true, padded && r.cells[width] == ""
	}
	return !padded
}
