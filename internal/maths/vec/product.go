package vec

// depthBlock bounds the rows of b that one panel reads, so that they stay in the first-level cache.
const depthBlock = 104

// A Product is the matrix product c = a·b on fixed buffers, planned once and run many times.
// Each element is summed in index order, so the result is the same for any number of lanes.
type Product struct {
	panels        []panel
	before, after func()
}

// A panel is the part of a product that one kernel call computes: `groups` times `columns` registers
// of each row. The assembly reads the fields up to cColumn by their offsets.
type panel struct {
	a, b, c             []float32
	rows, depth, groups int
	aRow, aStep         int
	bColumn, bStep      int
	cRow, cColumn       int

	columns   int
	laneWise  bool
	continues bool // an earlier panel has begun these sums
}

// tiles gives each kernel set's floats in a register, and registers in a row of a tile.
// A flat tile, for a product of one row, can be wider.
var tiles = [...]struct{ width, columns, flatColumns int }{Portable: {8, 1, 1}, AVX2: {8, 2, 6}, AVX512: {16, 4, 4}}

// NewProduct plans c = a·b, lane by lane. An a with one lane is shared by all lanes of b.
func NewProduct(c, a, b Matrix) *Product {
	if a.Rows != c.Rows || a.Cols != b.Rows || b.Cols != c.Cols || b.Lanes != c.Lanes || a.Cols == 0 {
		panic("vec: the shapes of a product do not fit")
	}
	p := new(Product)
	if c.Lanes == 1 {
		b, c = p.contiguousRows(b, c)
	}
	blocks := (a.Cols + depthBlock - 1) / depthBlock
	for block := range blocks {
		from, to := block*a.Cols/blocks, (block+1)*a.Cols/blocks
		for row := 0; row < c.Rows; {
			rows := rowBlock(a, c.Rows-row, to-from)
			p.plan(c.RowRange(row, rows), a.RowRange(row, rows).ColRange(from, to-from), b.RowRange(from, to-from), block > 0)
			row += rows
		}
	}
	return p
}

// rowBlock returns how many of the rows left go into one panel. An a with lanes is most of what a tile reads,
// so its part is kept in the first-level cache.
func rowBlock(a Matrix, left, depth int) int {
	const tileRows, cachedFloats = 6, 6400
	rows := max(1, cachedFloats/(tileRows*depth*Width())) * tileRows
	if a.Lanes == 1 || left <= rows+2 {
		return left
	}
	return rows
}

// Run computes the product.
func (p *Product) Run() { p.run(false) }

// Add adds the product to c, whose rows must be contiguous if it has one lane.
func (p *Product) Add() { p.run(true) }

func (p *Product) run(add bool) {
	if p.before != nil {
		p.before()
	}
	for i := range p.panels {
		p.panels[i].multiply(add || p.panels[i].continues)
	}
	if p.after != nil {
		p.after()
	}
}

// contiguousRows stands copies in for b and c where needed: with one lane, registers run along rows.
func (p *Product) contiguousRows(b, c Matrix) (Matrix, Matrix) {
	rowsOfB, rowsOfC := b, c
	if b.ColStep != 1 {
		rowsOfB = NewMatrix(b.Rows, b.Cols, 1)
		checkTranspose(rowsOfB.T(), b.T())
		p.before = func() { transpose(rowsOfB.T(), b.T()) }
	}
	if c.ColStep != 1 {
		rowsOfC = NewMatrix(c.Rows, c.Cols, 1)
		checkTranspose(c, rowsOfC)
		p.after = func() { transpose(c, rowsOfC) }
	}
	return rowsOfB, rowsOfC
}

func checkTranspose(dst, src Matrix) {
	lastRow, lastCol := (src.Rows-1)|7, (src.Cols-1)|3
	_, _ = src.At(lastRow, lastCol), dst.At(lastRow, lastCol)
}

// plan lays tiles along the direction that offers the most registers.
func (p *Product) plan(c, a, b Matrix, continues bool) {
	tile := tiles[inUse]
	add := func(aFrom, bFrom, cFrom, registers, bColumn, cColumn int) {
		p.addPanels(panel{
			a: a.Data[aFrom:], b: b.Data[bFrom:], c: c.Data[cFrom:], rows: c.Rows, depth: a.Cols,
			aRow: a.RowStep, aStep: a.ColStep, bColumn: bColumn, bStep: b.RowStep, cRow: c.RowStep, cColumn: cColumn,
			laneWise: a.Lanes > 1, continues: continues,
		}, registers)
	}
	switch registers := c.Lanes / tile.width; {
	case c.Lanes == 1:
		add(0, 0, 0, (c.Cols+tile.width-1)/tile.width, tile.width, tile.width)
	case a.Lanes == 1 && registers >= min(c.Cols, tile.columns):
		for j := range c.Cols {
			add(0, j*b.ColStep, j*c.ColStep, registers, tile.width, tile.width)
		}
	default:
		for lane := 0; lane < c.Lanes; lane += tile.width {
			add(lane%a.Lanes, lane, lane, c.Cols, b.ColStep, c.ColStep)
		}
	}
}

// addPanels covers a number of registers with tiles whose widths differ by at most one.
func (p *Product) addPanels(whole panel, registers int) {
	tile := tiles[inUse]
	if whole.rows == 1 && !whole.laneWise {
		tile.columns = tile.flatColumns
	}
	groups := (registers + tile.columns - 1) / tile.columns
	narrow, wider := registers/groups, registers%groups
	done := 0
	for _, cut := range [][2]int{{wider, narrow + 1}, {groups - wider, narrow}} {
		if cut[0] == 0 {
			continue
		}
		part := whole
		part.groups, part.columns = cut[0], cut[1]
		part.b, part.c = whole.b[done*whole.bColumn:], whole.c[done*whole.cColumn:]
		part.checkBounds(tile.width)
		p.panels = append(p.panels, part)
		done += part.groups * part.columns
	}
}

func (p *panel) checkBounds(width int) {
	last, lastOfA := p.groups*p.columns-1, (p.rows-1)*p.aRow+(p.depth-1)*p.aStep
	if p.laneWise {
		lastOfA += width - 1
	}
	_ = p.a[lastOfA]
	_ = p.b[(p.depth-1)*p.bStep+last*p.bColumn+width-1]
	_ = p.c[(p.rows-1)*p.cRow+last*p.cColumn+width-1]
}

func (p *panel) multiplyPortable(add bool) {
	for j := range p.groups {
		for i := range p.rows {
			c := (*[8]float32)(p.c[i*p.cRow+j*p.cColumn:])
			if !add {
				*c = [8]float32{}
			}
			p.sumPortable(c, p.a[i*p.aRow:], p.b[j*p.bColumn:])
		}
	}
}

// sumPortable keeps eight sums in named variables, which the compiler holds in registers.
func (p *panel) sumPortable(c *[8]float32, a, b []float32) {
	c0, c1, c2, c3, c4, c5, c6, c7 := c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]
	aStep, bStep, left := p.aStep, p.bStep, p.depth
	if p.laneWise {
		for i, j := 0, 0; left > 0; i, j, left = i+aStep, j+bStep, left-1 {
			x, y := a[i:i+8:i+8], b[j:j+8:j+8]
			c0, c1, c2, c3 = c0+x[0]*y[0], c1+x[1]*y[1], c2+x[2]*y[2], c3+x[3]*y[3]
			c4, c5, c6, c7 = c4+x[4]*y[4], c5+x[5]*y[5], c6+x[6]*y[6], c7+x[7]*y[7]
		}
	} else {
		for i, j := 0, 0; left > 0; i, j, left = i+aStep, j+bStep, left-1 {
			x, y := a[i], b[j:j+8:j+8]
			c0, c1, c2, c3 = c0+x*y[0], c1+x*y[1], c2+x*y[2], c3+x*y[3]
			c4, c5, c6, c7 = c4+x*y[4], c5+x*y[5], c6+x*y[6], c7+x*y[7]
		}
	}
	c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7] = c0, c1, c2, c3, c4, c5, c6, c7
}
