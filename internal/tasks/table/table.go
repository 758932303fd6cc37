// Package table reads delimited text, as people really save it, into numbers and categories.
package table

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/bits"
	"unsafe"
)

// Limits, set well above real use.
const (
	MaxCells      = 1 << 31 // 8 GiB as float32
	MaxColumns    = 100_000
	MaxCategories = 1000
	maxRecord     = 16 << 20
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

	blocks    [][]float32 // so that a growing table is never copied
	blockBits uint        // a block has 2^blockBits rows
	stride    int
}

// A Column is numeric, or has categories.
type Column struct {
	Name string
	// Categories is nil for a numeric column. It is sorted, in lower case, and holds "" for missing cells.
	Categories []string
	// Offset has been subtracted from a numeric column whose differences float32 could not hold otherwise.
	Offset float64
}

// FingerprintBytes is the length of a fingerprint, before it is written in hexadecimal.
const FingerprintBytes = 12

const blockCells = 1 << 15

// New returns an empty table with these features, for Append.
func New(features []Column, target Column) *Table {
	return &Table{Features: features, Target: target, Ends: []int{0}, stride: len(features), blockBits: uint(bits.Len(uint(blockCells / (1 + len(features)))))}
}

// Append adds a row with the given target, and returns its cells to be filled.
func (t *Table) Append(target float64) []float32 {
	if len(t.Targets)>>t.blockBits == len(t.blocks) {
		t.blocks = append(t.blocks, make([]float32, 0, t.stride<<t.blockBits))
	}
	block := &t.blocks[len(t.blocks)-1]
	*block = (*block)[:len(*block)+t.stride]
	t.Targets = append(t.Targets, target)
	t.Ends[len(t.Ends)-1]++
	return (*block)[len(*block)-t.stride:]
}

// remove drops some rows of the last file. They are sorted.
func (t *Table) remove(rows []int) {
	if len(rows) == 0 {
		return
	}
	kept := rows[0]
	for row := kept; row < len(t.Targets); row++ {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
			continue
		}
		copy(t.Row(kept), t.Row(row))
		t.Targets[kept], kept = t.Targets[row], kept+1
	}
	last := (kept - 1) >> t.blockBits
	t.Targets, t.Ends[len(t.Ends)-1], t.blocks = t.Targets[:kept], kept, t.blocks[:last+1]
	t.blocks[last] = t.blocks[last][:(kept-last<<t.blockBits)*t.stride]
}

// Row returns a row's features: numbers, NaN where they are missing, and indexes of categories.
func (t *Table) Row(i int) []float32 {
	return t.blocks[i>>t.blockBits][i&(1<<t.blockBits-1)*t.stride:][:t.stride]
}

// Fingerprint identifies the values, however their file was spelled.
func (t *Table) Fingerprint() string {
	hash := sha256.New()
	for _, c := range append([]Column{t.Target}, t.Features...) {
		fmt.Fprintf(hash, "%q %q %v\n", fold(c.Name), c.Categories, c.Offset)
	}
	fmt.Fprintln(hash, t.Ends)
	hash.Write(bytesOf(t.Targets))
	for _, block := range t.blocks {
		hash.Write(bytesOf(block))
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func bytesOf[F float32 | float64](floats []F) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats)*int(unsafe.Sizeof(F(0))))
}
