package vec

import "math"

// A sparse matrix is a Matrix with one lane, whose rows list their entries: each a column, and the number in it.
// All rows have as many entries. Columns may repeat, so a short row is filled up with zeros in column 0.

// EntryFloats is the room that an entry takes in a row.
const EntryFloats = 2

// AppendEntry appends an entry to a row of a sparse matrix.
func AppendEntry(row []float32, column int32, value float32) []float32 {
	return append(row, math.Float32frombits(uint32(column)), value)
}

func entryColumn(entry []float32) int { return int(math.Float32bits(entry[0])) }

// A SparseProduct is a Product with a sparse a. If each row's entries are in the order of their columns, it gives
// the same numbers, as long as those that the absent zeros would multiply are finite.
type SparseProduct struct {
	planned Product // in its panels, b has a row for each column of a, and c one for each row
	a       Matrix
	columns int       // of a
	sums    []float32 // all of the result, if a is transposed; otherwise nil
}

// NewSparseProduct plans c = a·b. With one lane, the rows of b must be contiguous.
func NewSparseProduct(c, a, b Matrix) *SparseProduct {
	p := &SparseProduct{a: a, columns: b.Rows}
	if c.Lanes == 1 && c.ColStep != 1 {
		c = p.planned.transposeAfter(c)
	}
	p.plan(c, b)
	return p
}

// NewTransposedSparseProduct plans c = aᵀ·b, for a c that is a whole layer of a Layout.
func NewTransposedSparseProduct(c, a, b Matrix) *SparseProduct {
	p := &SparseProduct{a: a, columns: c.Rows, sums: c.Data[:layerSize(c)]}
	if b.Lanes == 1 && b.ColStep != 1 {
		b = p.planned.transposeBefore(b)
	}
	p.plan(b, c)
	return p
}

// plan takes the dense matrices that have a row for each row of a, and for each of its columns.
func (p *SparseProduct) plan(byRow, byColumn Matrix) {
	a := p.a
	fits := a.Rows == byRow.Rows && byRow.Cols == byColumn.Cols && byRow.Lanes == byColumn.Lanes
	if !fits || a.Cols < EntryFloats || (byColumn.Lanes == 1 && byColumn.ColStep != 1) {
		panic("vec: the shapes of a sparse product do not fit")
	}
	// A row may name any column, so the tiles are those of a dense product of the full depth.
	dense := Ones(byColumn.Rows)
	p.planned.rowByRow = true
	p.planned.plan(byRow, dense, byColumn, false)
	for i := range p.planned.panels {
		part := &p.planned.panels[i]
		part.a = a.Data
		part.aRow = a.RowStep
		part.depth = a.Cols / EntryFloats
	}
}

// Run computes the product.
func (p *SparseProduct) Run() {
	clear(p.sums)
	p.run()
}

// Add adds a product with a transposed a to c.
func (p *SparseProduct) Add() {
	if p.sums == nil {
		panic("vec: only a transposed sparse product can be added")
	}
	p.run()
}

func (p *SparseProduct) run() {
	p.checkColumns()
	if p.planned.before != nil {
		p.planned.before()
	}
	for i := range p.planned.panels {
		p.planned.panels[i].multiplySparse(p.sums != nil)
	}
	if p.planned.after != nil {
		p.planned.after()
	}
}

// checkColumns panics if an entry would lead a kernel outside the matrices.
func (p *SparseProduct) checkColumns() {
	for i := range p.a.Rows {
		row := p.a.Data[i*p.a.RowStep:][:p.a.Cols]
		for ; len(row) >= EntryFloats; row = row[EntryFloats:] {
			if uint(entryColumn(row)) >= uint(p.columns) {
				panic("vec: an entry lies outside its sparse matrix")
			}
		}
	}
}

// multiplySparsePortable sets c = a·b, or else scatters: b += aᵀ·c.
func (p *panel) multiplySparsePortable(scatters bool) {
	for j := range p.groups {
		for i := range p.rows {
			c := (*portableRegister)(p.c[i*p.cRow+j*p.cColumn:])
			if !scatters {
				*c = portableRegister{}
			}
			for k := range p.depth {
				entry := p.a[i*p.aRow+k*EntryFloats:]
				b := (*portableRegister)(p.b[entryColumn(entry)*p.bStep+j*p.bColumn:])
				if scatters {
					addMultiple(b, entry[1], c)
				} else {
					addMultiple(c, entry[1], b)
				}
			}
		}
	}
}

func addMultiple(sums *portableRegister, factor float32, x *portableRegister) {
	for lane := range sums {
		sums[lane] += factor * x[lane]
	}
}
