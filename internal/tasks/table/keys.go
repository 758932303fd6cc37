package table

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"
)

// An ID is a column of the main file that says which rows belong together.
type ID struct {
	Name string
	// Firsts holds, for each row, the first row with the same id. A row without one has itself.
	Firsts []int32
}

// A Time is a column of the main file that may put its rows in order.
type Time struct {
	Column string
	Name   string    // also says what refines the column
	Values []float64 // by row; NaN where there is none
}

// A key reads an id or a time from every row of the main file, whether or not its column is an input.
type key struct {
	fileColumn
	isTime bool
	named  bool // as group or time

	hashes []uint64                   // of an id; 0 where it is missing
	times  [len(readings{})][]float64 // by reading, and then by row

	mayLackYears bool
	foreignDates int    // which name their months in an unknown language
	firstForeign string // as describeCell gives it
}

var hashSeed = maphash.MakeSeed()

// chooseKeys finds the columns that may decide the split. One that the user chose as an input is not taken for an id.
func (r *reader) chooseKeys(columns []fileColumn) {
	for _, c := range columns {
		if c.column == r.target {
			continue
		}
		isGroup := r.options.Group != "" && c.foldedName == fold(r.options.Group)
		if isGroup || (c.idSign != noIDSign && !c.required) {
			r.keys = append(r.keys, &key{fileColumn: c, named: isGroup})
		}
		isTime := r.options.Time != "" && c.foldedName == fold(r.options.Time)
		if isTime || (c.holdsTimes && r.options.Time == "" && !r.options.NoTime) {
			r.keys = append(r.keys, &key{fileColumn: c, isTime: true, named: isTime})
		}
	}
}

func (k *key) read(cell []byte, line int) error {
	if k.isTime {
		return k.readTime(cell, line)
	}
	hash := uint64(0)
	if !isMissing(string(cell)) {
		hash = maphash.Bytes(hashSeed, cell)
	}
	k.hashes = append(k.hashes, hash)
	return nil
}

func (k *key) readTime(cell []byte, line int) error {
	number, isNumber := parsePlainOrMissing(cell, '.')
	if !isNumber {
		number, isNumber = parsePlain(cell, ',')
	}
	times := onlyReading(number)
	if !isNumber {
		date := splitDate(string(cell))
		times = date.readings()
		if k.named && !times.any() {
			return fmt.Errorf("%s is neither a number nor a date in a known form, so it cannot be the time",
				k.describeCell(string(cell), line))
		}
		if !times.any() && dayOfForeignDate(string(cell)) > 0 {
			k.noteForeignDate(cell, line)
		}
		k.mayLackYears = k.mayLackYears || date.mayLackYear()
	}
	for reading, time := range times {
		k.times[reading] = append(k.times[reading], time)
	}
	return nil
}

func (k *key) noteForeignDate(cell []byte, line int) {
	if k.foreignDates == 0 {
		k.firstForeign = k.describeCell(string(cell), line)
	}
	k.foreignDates++
}

func (k *key) removeRows(rows []int) {
	k.hashes = withoutRows(k.hashes, rows)
	for reading, times := range k.times {
		k.times[reading] = withoutRows(times, rows)
	}
}

// withoutRows removes some sorted indexes, in place.
func withoutRows[T any](values []T, rows []int) []T {
	if len(rows) == 0 {
		return values
	}
	kept := values[:0]
	for row, value := range values {
		if _, removed := slices.BinarySearch(rows, row); !removed {
			kept = append(kept, value)
		}
	}
	return kept
}

// finishKeys gives the table its ids and times, and leaves the ids out of the inputs.
func (r *reader) finishKeys() error {
	var unread *key
	for _, k := range r.keys {
		const slipShare = 0.02 // a whole month is more
		switch {
		case !k.isTime:
			r.finishID(k)
		case float64(k.foreignDates) > slipShare*float64(len(r.table.Targets)):
			unread = k
		default:
			if err := r.finishTime(k); err != nil {
				return err
			}
		}
	}
	r.keys = nil // further files are not split
	if unread != nil && len(r.table.Times) == 0 {
		return fmt.Errorf("%s looks like a date, but names no month that is known; write the dates as 2024-01-31, "+
			"or set time under [data] to another column, or to false if the rows are no series", unread.firstForeign)
	}
	return nil
}

func (r *reader) finishTime(k *key) error {
	values := chooseReading(k.times[:])
	if values == nil && k.named {
		return fmt.Errorf("the dates in %q could have the day or the month first; "+
			"write them as 2024-01-31, or sort the rows by them", k.Name)
	}
	if values == nil {
		return nil
	}
	if k.mayLackYears {
		values = acrossNewYear(values)
	}
	r.table.Times = append(r.table.Times, r.withPeriods(Time{Column: k.Name, Name: k.Name, Values: values}))
	return nil
}

func (r *reader) finishID(k *key) {
	firsts := FirstRows(k.hashes)
	var present, distinct int
	for row, first := range firsts {
		if k.hashes[row] != 0 {
			present++
			distinct += oneIf(int(first) == row)
		}
	}
	if !k.named && k.whyLeftOut != asID && !k.idSign.provesID(distinct, present) {
		return
	}
	if !k.required {
		k.leaveOut(asID)
	}
	r.table.Identifiers = append(r.table.Identifiers, k.Name)
	repeats := distinct >= MinIDs && distinct < present // fewer are kinds of something, as in a type_id
	if k.named || (r.options.Group == "" && !r.options.NoGroup && repeats) {
		r.table.IDs = append(r.table.IDs, ID{Name: k.Name, Firsts: firsts})
	}
}

// FirstRows returns, for each row, the first row with the same hash. A hash of 0 matches no other.
// It does without a map, which would take several times the memory.
func FirstRows(hashes []uint64) []int32 {
	firsts := make([]int32, len(hashes))
	slots := make([]int32, 2<<bits.Len(uint(len(hashes)))) // each holds a row plus 1, or 0
	mask := uint64(len(slots) - 1)
	for row, hash := range hashes {
		firsts[row] = int32(row)
		if hash == 0 {
			continue
		}
		slot := hash & mask
		for slots[slot] != 0 && hashes[slots[slot]-1] != hash {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			slots[slot] = int32(row + 1)
		}
		firsts[row] = slots[slot] - 1
	}
	return firsts
}
