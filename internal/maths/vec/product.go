package vec

// A Product is the matrix product c = a·b on fixed buffers, planned once and run many times.
// Each element is summed in index order, so the result is the same for any number of lanes.
type Product struct {
	panels        []panel
	before, after func() // transpose b and c, if needed
	rowByRow      bool   // as for a sparse a, so that every tile is flat
}

// A tile is the block of c whose sums a kernel holds in registers.
type tile struct {
	width       int // floats in a register
	columns     int // registers in a row
	flatColumns int // the same for a product of one row, which can be wider
}

// tiles must agree with the instruction sets in gen/assembler.go.
var tiles = [...]tile{
	Portable: {width: portableWidth, columns: 1, flatColumns: 1},
	NEON:     {width: 4, columns: 4, flatColumns: 8},
	AVX2:     {width: 8, columns: 2, flatColumns: 6},
	AVX512:   {width: 16, columns: 4, flatColumns: 8},
}

const tileRows = 6

// These bound what one panel reads, so that it stays in the first-level cache.
const (
	maxPanelDepth = 104  // rows of b
	maxPanelOfA   = 6400 // floats of an a with lanes
)

// A very deep product fits no cache, and gains more from reading each row of a in long stretches.
const (
	veryDeep     = 4096
	deepPanelOfB = 32 << 10 // floats, which stay in the second-level cache
)

// NewProduct plans c = a·b, lane by lane. An a with one lane is shared by all lanes of b.
func NewProduct(c, a, b Matrix) *Product {
	if a.Rows != c.Rows || a.Cols != b.Rows || b.Cols != c.Cols || b.Lanes != c.Lanes || a.Cols == 0 {
		panic("vec: the shapes of a product do not fit")
	}
	p := new(Product)
	// With one lane, registers run along the rows of b and c, so those must be contiguous.
	if b.Lanes == 1 && b.ColStep != 1 {
		b = p.transposeBefore(b)
	}
	if c.Lanes == 1 && c.ColStep != 1 {
		c = p.transposeAfter(c)
	}
	blocks := ceilDiv(a.Cols, panelDepth(a, b))
	for block := range blocks {
		from := block * a.Cols / blocks
		depth := (block+1)*a.Cols/blocks - from
		blockOfA := a.ColRange(from, depth)
		blockOfB := b.RowRange(from, depth)
		for row := 0; row < c.Rows; {
			rows := panelRows(blockOfA, c.Rows-row)
			p.plan(c.RowRange(row, rows), blockOfA.RowRange(row, rows), blockOfB, block > 0)
			row += rows
		}
	}
	return p
}

// panelDepth returns the most rows of b that go into one panel.
func panelDepth(a, b Matrix) int {
	if a.Lanes == 1 && a.Cols >= veryDeep {
		return max(maxPanelDepth, deepPanelOfB/max(b.RowStep, line))
	}
	return maxPanelDepth
}

// panelRows returns how many of the rows left go into one panel.
func panelRows(a Matrix, left int) int {
	const tooFew = 2 // rows to leave for a panel of their own
	rows := max(1, maxPanelOfA/(tileRows*a.Cols*Width())) * tileRows
	if a.Lanes == 1 || left <= rows+tooFew {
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

// transposeBefore returns a matrix with contiguous rows, into which each run first copies b.
func (p *Product) transposeBefore(b Matrix) Matrix {
	contiguous := NewMatrix(b.Rows, b.Cols, 1)
	checkTranspose(contiguous.T(), b.T())
	p.before = func() { transpose(contiguous.T(), b.T()) }
	return contiguous
}

// transposeAfter returns a matrix with contiguous rows, which each run finally copies to c.
func (p *Product) transposeAfter(c Matrix) Matrix {
	contiguous := NewMatrix(c.Rows, c.Cols, 1)
	checkTranspose(c, contiguous)
	p.after = func() { transpose(c, contiguous) }
	return contiguous
}

// checkTranspose panics unless both matrices have room for the whole blocks that transpose copies.
func checkTranspose(dst, src Matrix) {
	lastRow := roundUp(src.Rows, transposeRows) - 1
	lastCol := roundUp(src.Cols, transposeCols) - 1
	_ = src.At(lastRow, lastCol)
	_ = dst.At(lastRow, lastCol)
}

// plan lays tiles along the direction that offers the most registers: the lanes or the columns.
func (p *Product) plan(c, a, b Matrix, continues bool) {
	tile := tiles[inUse]
	whole := panel{
		a: a.Data, b: b.Data, c: c.Data,
		rows: c.Rows, depth: a.Cols,
		aRow: a.RowStep, aStep: a.ColStep,
		bColumn: tile.width, bStep: b.RowStep,
		cRow: c.RowStep, cColumn: tile.width,
		laneWise: a.Lanes > 1, continues: continues,
	}
	laneRegisters := c.Lanes / tile.width
	switch {
	case c.Lanes == 1: // a register holds neighbouring columns
		p.addPanels(whole, ceilDiv(c.Cols, tile.width))
	case a.Lanes == 1 && laneRegisters >= min(c.Cols, tile.columns): // a tile's row holds lanes of one column
		for col := range c.Cols {
			p.addPanels(whole.advanced(0, col*b.ColStep, col*c.ColStep), laneRegisters)
		}
	default: // a tile's row holds the same lanes of several columns
		whole.bColumn = b.ColStep
		whole.cColumn = c.ColStep
		for lane := 0; lane < c.Lanes; lane += tile.width {
			p.addPanels(whole.advanced(lane%a.Lanes, lane, lane), c.Cols)
		}
	}
}

// addPanels covers a number of registers with tiles whose widths differ by at most one.
func (p *Product) addPanels(whole panel, registers int) {
	maxColumns := tiles[inUse].columns
	if p.rowByRow || (whole.rows == 1 && !whole.laneWise) {
		maxColumns = tiles[inUse].flatColumns
	}
	groups := ceilDiv(registers, maxColumns)
	columns := registers / groups
	widerGroups := registers % groups
	if widerGroups > 0 {
		p.addPanel(whole, widerGroups, columns+1)
	}
	done := widerGroups * (columns + 1)
	p.addPanel(whole.advanced(0, done*whole.bColumn, done*whole.cColumn), groups-widerGroups, columns)
}

func (p *Product) addPanel(part panel, groups, columns int) {
	part.groups = groups
	part.columns = columns
	part.checkBounds(Width())
	p.panels = append(p.panels, part)
}
