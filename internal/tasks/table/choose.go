package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/words"
)

// A header finds a file's columns by name.
type header struct {
	names     []string
	positions map[string][]int // by folded name
}

func newHeader(names []string) (header, error) {
	if len(names) > MaxColumns {
		return header{}, fmt.Errorf("%s columns are more than the limit of %s",
			words.Number(len(names)), words.Number(MaxColumns))
	}
	h := header{names: names, positions: make(map[string][]int, len(names))}
	for position, name := range names {
		folded := fold(name)
		h.positions[folded] = append(h.positions[folded], position)
	}
	return h, nil
}

// find returns the position of a column. Among names that fold alike, one with the exact spelling wins.
func (h header) find(c *column) (int, error) {
	positions := h.positions[c.foldedName]
	var exact []int
	for _, position := range positions {
		if h.names[position] == c.Name {
			exact = append(exact, position)
		}
	}
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(positions) == 0:
		return 0, fmt.Errorf("the column %q of the main file is missing", c.Name)
	case len(positions) > 1:
		return 0, fmt.Errorf("columns %d and %d are both named %q; rename one", positions[0]+1, positions[1]+1, c.Name)
	default:
		return positions[0], nil
	}
}

// A selection holds the folded names that the options list.
type selection struct {
	target, features, ignore, categorical map[string]bool
	splits                                map[string]bool // the group and the time
}

func newSelection(options Options, h header) (selection, error) {
	s := selection{
		target:      map[string]bool{},
		features:    map[string]bool{},
		ignore:      map[string]bool{},
		categorical: map[string]bool{},
		splits:      map[string]bool{},
	}
	lists := []struct {
		option string
		names  []string
		folded map[string]bool
	}{
		{option: "target", names: []string{options.Target}, folded: s.target},
		{option: "group", names: listOf(options.Group), folded: s.splits},
		{option: "time", names: listOf(options.Time), folded: s.splits},
		{option: "features", names: options.Features, folded: s.features},
		{option: "ignore", names: options.Ignore, folded: s.ignore},
		{option: "categorical", names: options.Categorical, folded: s.categorical},
	}
	for _, list := range lists {
		for _, name := range list.names {
			if h.positions[fold(name)] == nil {
				return selection{}, fmt.Errorf("%s: %w", list.option, words.Unknown("column", name, h.names))
			}
			list.folded[fold(name)] = true
		}
	}
	if s.features[fold(options.Target)] {
		return selection{}, fmt.Errorf("features holds the target %q", options.Target)
	}
	if s.target[fold(options.Group)] || s.target[fold(options.Time)] {
		return selection{}, fmt.Errorf("the target %q cannot be the group or the time", options.Target)
	}
	return s, nil
}

func listOf(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

func (s selection) excludes(foldedName string) bool {
	return s.ignore[foldedName] || (len(s.features) > 0 && !s.features[foldedName])
}

func (s selection) newColumn(name string) *column {
	folded := fold(name)
	return &column{
		Column:      Column{Name: name},
		foldedName:  folded,
		categorical: s.categorical[folded],
		required:    s.categorical[folded] || s.features[folded],
	}
}

// A fileColumn is a column with its position in one file's rows.
type fileColumn struct {
	*column
	position int
}

// chooseColumns decides, from the head of the main file, what the target and the features are. It starts the table.
func (r *reader) chooseColumns(h header, sample *sample) error {
	selected, err := newSelection(r.options, h)
	if err != nil {
		return err
	}
	hasExactTarget := slices.Contains(h.names, r.options.Target)
	candidates := make([]*column, 0, len(h.names))
	toInfer := make([]fileColumn, 0, len(h.names))
	for position, name := range h.names {
		c := selected.newColumn(name)
		c.onlyEmptyIsMissing = r.options.OnlyEmptyIsMissing
		isTarget := name == r.options.Target || (selected.target[c.foldedName] && !hasExactTarget)
		isPadding := name == "" && countFilled(sample.column(position)) == 0
		switch {
		case isTarget:
			c.required = true
			r.target = c
			toInfer = append(toInfer, fileColumn{column: c, position: position})
		case isPadding:
			continue
		case selected.excludes(c.foldedName): // it may still decide the split
			toInfer = append(toInfer, fileColumn{column: c, position: position})
		case !c.required && isBlankName(name) && !selected.splits[c.foldedName]:
			c.Name = cmp.Or(name, fmt.Sprint("column ", position+1))
			c.leaveOut(asIndex)
			candidates = append(candidates, c)
		default:
			candidates = append(candidates, c)
			toInfer = append(toInfer, fileColumn{column: c, position: position})
		}
	}
	const timePerCell = 30 * time.Nanosecond
	sample.eachColumn(toInfer, timePerCell, (*column).inferKind)
	r.target.Offset = 0 // targets stay in float64, which holds their digits
	r.setFeatures(candidates)
	r.chooseKeys(toInfer)
	r.table = New(make([]Column, len(r.features)), Column{})
	r.table.FileColumns = len(h.names)
	if r.target.kind == numericColumn {
		r.table.Numerals = &Numerals{indexes: map[string]uint16{}}
	}
	return nil
}

func (r *reader) setFeatures(candidates []*column) {
	for _, c := range candidates {
		if c.kind == leftOutColumn {
			r.unused = append(r.unused, c)
		} else {
			r.features = append(r.features, c)
		}
	}
	slices.SortFunc(r.features, func(a, b *column) int {
		if order := strings.Compare(a.foldedName, b.foldedName); order != 0 {
			return order
		}
		return strings.Compare(a.Name, b.Name)
	})
}

// locateColumns finds the target, and then each feature, in a file.
func (r *reader) locateColumns(h header) ([]fileColumn, error) {
	located := make([]fileColumn, 0, 1+len(r.features))
	for _, c := range append([]*column{r.target}, r.features...) {
		if c.kind == leftOutColumn { // it reads nothing, so the file need not have it
			located = append(located, fileColumn{column: c, position: 0})
			continue
		}
		position, err := h.find(c)
		if err != nil {
			return nil, err
		}
		located = append(located, fileColumn{column: c, position: position})
	}
	return located, nil
}

// chooseDecimalMarks gives each column the mark that its own cells prove, and a fallback from the rest of the file.
// A mark that the user has set overrides both.
func chooseDecimalMarks(columns []fileColumn, sample *sample, separator byte, userMark string) {
	if userMark != "" {
		for _, c := range columns {
			c.decimalMark = userMark[0]
		}
		return
	}
	const timePerCell = 5 * time.Nanosecond
	sample.eachColumn(columns, timePerCell, func(c *column, cells []string) {
		c.decimalMark = c.firstProvenMark(cells)
	})
	var proven provenMarks
	for _, c := range columns {
		proven.point = proven.point || c.decimalMark == '.'
		proven.comma = proven.comma || c.decimalMark == ','
	}
	for _, c := range columns {
		c.fallbackMark = fallbackMark(proven, separator, sample, c.position)
	}
}

// provenMarks says which decimal marks some column of a file proves.
type provenMarks struct{ point, comma bool }

// fallbackMark returns the mark for a column whose own cells prove none, or unknownMark if it would be a guess.
func fallbackMark(proven provenMarks, separator byte, sample *sample, position int) byte {
	hasComma := func(cell string) bool { return strings.Contains(cell, ",") }
	switch {
	case proven.comma && proven.point:
		return unknownMark
	case proven.comma:
		return ','
	case proven.point || separator == ',':
		return '.'
	case separator == ';' || slices.ContainsFunc(sample.column(position), hasComma):
		return unknownMark
	default:
		return '.'
	}
}
