// Package table reads delimited text, as people really save it, into numbers and categories.
//
// Read finds each file's header (header.go), chooses the columns (choose.go), reads the rows in parallel batches
// (rows.go, batch.go), and then drops rows of sums (sums.go) and columns of no use (useless.go, finish.go).
// Beside the inputs it reads the ids and times that decide a split (keys.go). A Scanner reads rows to predict.
package table

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/sweep/sweep/internal/maths/vec"
)

// Limits, set well above real use.
const (
	MaxCells      = 1 << 31 // 8 GiB as float32
	MaxColumns    = 100_000
	MaxCategories = 1000

	maxRecordBytes = 16 << 20
	maxMagnitude   = 1e37 // of a number, so that float32 can hold differences
)

// A Table holds the rows that have a target: those of the main file, then those of any further files.
type Table struct {
	// Features is sorted by name, so the file's column order does not matter.
	Features []Column
	Target   Column
	// Targets holds each row's number or, if the target has categories, its index among them.
	Targets []float64
	// Ends holds the number of rows up to the end of each file.
	Ends []int
	// Notes says what was left out.
	Notes []string
	// Merges says which spellings count as one category.
	Merges []string
	// Numerals is nil unless the target is numeric and has few enough values for classes.
	Numerals *Numerals

	// IDs holds the column that Options.Group names, or else the ids that repeat.
	IDs []ID
	// Times holds the column that Options.Time names, or else those of dates and years.
	Times []Time
	// Identifiers names the columns that tell the rows apart.
	Identifiers []string
	// FileColumns is the number of columns in the main file.
	FileColumns int

	// The cells lie row after row in blocks, so that a growing table is never copied.
	blocks    [][]float32
	slab      []float32 // the memory for the next blocks
	blockBits uint      // a block has 2^blockBits rows
	width     int       // cells in a row
}

// A Column is numeric, or has categories.
type Column struct {
	Name string
	// Categories is nil for a numeric column. It is sorted, has words in lower case, and may hold MissingCategory.
	Categories []string
	// Labels holds each category as the file first spells it.
	Labels []string
	// Kept holds the spellings, such as NA, that are categories here and mean a missing value elsewhere.
	Kept []string
	// Unit follows every number, as in "3750 g".
	Unit string
	// Offset has been subtracted from a numeric column whose differences float32 could not hold otherwise.
	Offset float64
}

// blockCells is about how many cells a block has.
const blockCells = 1 << 15

// New returns an empty table with these features, for Append.
func New(features []Column, target Column) *Table {
	blockRows := blockCells / (1 + len(features))
	return &Table{
		Features:  features,
		Target:    target,
		Ends:      []int{0},
		blockBits: uint(bits.Len(uint(blockRows))),
		width:     len(features),
	}
}

// Append adds a row with the given target, and returns its cells to be filled.
func (t *Table) Append(target float64) []float32 {
	block := len(t.Targets) >> t.blockBits
	if block == len(t.blocks) {
		t.blocks = append(t.blocks, t.newBlock())
	}
	start := len(t.blocks[block])
	t.blocks[block] = t.blocks[block][:start+t.width]
	t.Targets = append(t.Targets, target)
	t.Ends[len(t.Ends)-1]++
	return t.blocks[block][start:]
}

// newBlock cuts a block from a slab. Slabs grow with the table, since the system hands out large ones faster.
func (t *Table) newBlock() []float32 {
	const maxSlabCells = 4 << 20
	size := t.width << t.blockBits
	if len(t.slab) < size {
		blocks := max(1, min(len(t.blocks), maxSlabCells/size))
		t.slab = vec.Reserve(blocks * size)
	}
	block := t.slab[:0:size]
	t.slab = t.slab[size:]
	return block
}

// Row returns a row's features: numbers, NaN where they are missing, and indexes of categories.
func (t *Table) Row(i int) []float32 {
	block := t.blocks[i>>t.blockBits]
	rowInBlock := i & (1<<t.blockBits - 1)
	start := rowInBlock * t.width
	return block[start : start+t.width]
}

// removeRows drops some rows of the last file. They are sorted.
func (t *Table) removeRows(rows []int) {
	if len(rows) == 0 {
		return
	}
	if t.Numerals != nil {
		t.Numerals.Rows = withoutRows(t.Numerals.Rows, rows)
	}
	kept := rows[0]
	for row := kept; row < len(t.Targets); row++ {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
			continue
		}
		copy(t.Row(kept), t.Row(row))
		t.Targets[kept] = t.Targets[row]
		kept++
	}
	t.truncate(kept)
}

func (t *Table) truncate(rows int) {
	t.Targets = t.Targets[:rows]
	t.Ends[len(t.Ends)-1] = rows
	lastBlock := (rows - 1) >> t.blockBits
	rowsInLastBlock := rows - (lastBlock << t.blockBits)
	t.blocks = t.blocks[:lastBlock+1]
	t.blocks[lastBlock] = t.blocks[lastBlock][:rowsInLastBlock*t.width]
}

// keepCells narrows every row, in place, to the cells with these sorted indexes.
func (t *Table) keepCells(indexes []int) {
	if len(indexes) == t.width {
		return
	}
	for b, block := range t.blocks {
		narrowed := block[:0]
		for row := range slices.Chunk(block, t.width) {
			for _, i := range indexes {
				narrowed = append(narrowed, row[i])
			}
		}
		t.blocks[b] = narrowed
	}
	t.width = len(indexes)
}

// FingerprintBytes is the length of a fingerprint, before it is written in hexadecimal.
const FingerprintBytes = 12

// Fingerprint identifies the values, however their file was spelled. Databases keep it, so it must never change.
func (t *Table) Fingerprint() string {
	hash := sha256.New()
	t.Target.describeTo(hash)
	for i := range t.Features {
		t.Features[i].describeTo(hash)
	}
	fmt.Fprintln(hash, t.Ends)
	hash.Write(bytesOf(t.Targets))
	for _, block := range t.blocks {
		hash.Write(bytesOf(block))
	}
	return hex.EncodeToString(hash.Sum(nil)[:FingerprintBytes])
}

func (c *Column) describeTo(hash io.Writer) {
	var categories []string
	for _, category := range c.Categories {
		categories = append(categories, Loosely(category))
	}
	fmt.Fprintf(hash, "%q %q %v\n", fold(c.Name), categories, c.Offset)
}

// bytesOf returns the memory of some floats, which may be gigabytes, without copying it.
func bytesOf[F float32 | float64](floats []F) []byte {
	start := (*byte)(unsafe.Pointer(unsafe.SliceData(floats)))
	return unsafe.Slice(start, len(floats)*int(unsafe.Sizeof(F(0))))
}
