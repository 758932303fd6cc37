package main

import "fmt"

const (
	tileRows    = 6
	aheadOfTile = 2 * lineBytes // how far a is prefetched
)

// The offsets of the fields of vec.panel: three slices, and then integers.
const (
	fieldA = iota * 3 * wordBytes
	fieldB
	fieldC
	firstInteger
)

const (
	fieldRows = firstInteger + iota*wordBytes
	fieldDepth
	fieldGroups
	fieldARow
	fieldAStep
	fieldBColumn
	fieldBStep
	fieldCRow
	fieldCColumn
)

// A productKind says what an element of a is.
type productKind string

const (
	shared   productKind = "shared"   // one float for all lanes
	laneWise productKind = "laneWise" // a register of them
)

// A product is the state of one matrix product function while it is emitted.
type product struct {
	instructionSet
	columns int
	kind    productKind

	panel         value
	a, c          value // the corner of the current tile
	aRow, bColumn value // steps, in bytes
	groupB        value // the corner of the current group of columns
}

// products emits a function for each kind and width of tile.
func (s instructionSet) products() {
	for columns := 1; columns <= s.flatColumns; columns++ {
		s.product(columns, shared)
	}
	for columns := 1; columns <= s.tileColumns; columns++ {
		s.product(columns, laneWise)
	}
}

// product emits a function that multiplies a vec.panel, in tiles of up to six rows by `columns` registers.
func (s instructionSet) product(columns int, kind productKind) {
	s.begin(fmt.Sprintf("%s%d%s", kind, columns, s.name), "func(panel *[]float32, add bool)")
	p := product{instructionSet: s, columns: columns, kind: kind, panel: s.param("panel")}
	p.aRow = p.times(fieldARow, floatBytes)
	p.overGroups(product.tilesDown)
	s.end()
}

// overGroups emits a loop over the panel's groups of columns. Its body starts at the top of one, and gets the rows.
func (p product) overGroups(body func(p product, rows value)) {
	p.bColumn = p.times(fieldBColumn, floatBytes)
	p.groupB = p.readRare(fieldB)
	groupC := p.readRare(fieldC)
	groups := p.readRare(fieldGroups)

	p.label("group")
	p.a = p.read(fieldA)
	p.c = p.copyOf(groupC)
	body(p, p.read(fieldRows))
	p.add(p.groupB, p.times(fieldBColumn, floatBytes*p.columns))
	p.add(groupC, p.times(fieldCColumn, floatBytes*p.columns))
	p.countDown(groups, 1, "group")
}

// tilesDown emits a loop that covers the rows of one group of columns, each time with the tallest tile that fits.
func (p product) tilesDown(rows value) {
	const middling = 4
	middlingTile := fmt.Sprint("tile", middling)
	p.label("rows")
	tallest := 1
	if p.columns <= p.tileColumns {
		tallest = tileRows
		// Seven and eight rows go as two tiles of middling height, since a flat one waits on its own sums.
		for _, n := range []immediate{7, 8} {
			p.jumpIf(rows, equal, n, middlingTile)
		}
	}
	for height := tallest; height > 0; height-- {
		lower := fmt.Sprint("below", height)
		if height > 1 {
			p.jumpIf(rows, less, immediate(height), lower)
		}
		if height == middling {
			p.label(middlingTile)
		}
		p.tile(height)
		p.countDown(rows, height, "rows")
		if height > 1 {
			p.jump("next")
			p.label(lower)
		}
	}
	p.label("next")
}

// read returns a new register that holds a field.
func (p product) read(field int) value { return p.readInt(address{base: p.panel, offset: field}) }

func (p product) readRare(field int) value {
	place := p.rareInteger()
	p.move(place, p.read(field))
	return place
}

// times returns a new register that holds a field times a factor.
func (p product) times(field, factor int) value {
	r := p.read(field)
	p.multiply(r, immediate(factor))
	return r
}

// overC visits the tile's places in c, from the corner, which it moves to the next tile.
func (p product) overC(corner value, sums [][]value, visit func(place address, sum value)) {
	rowStep := p.times(fieldCRow, floatBytes)
	places, starts := p.strided(corner, p.times(fieldCColumn, floatBytes), p.columns)
	for _, row := range sums {
		for j, sum := range row {
			visit(places[j], sum)
		}
		p.addToEach(starts, rowStep)
	}
}

// tile emits the sums of one tile, which stay in registers down the whole depth, and moves on to the next tile.
func (p product) tile(height int) {
	start := fmt.Sprint("start", height)
	step := fmt.Sprint("sum", height)
	sums := make([][]value, height)
	for i := range sums {
		for range p.columns {
			sums[i] = append(sums[i], p.zero())
		}
	}
	p.jumpIf(p.param("add"), equal, immediate(0), start)
	p.overC(p.copyOf(p.c), sums, func(place address, sum value) { p.reload(sum, place) })

	p.label(start)
	depth := p.read(fieldDepth)
	aPlaces, aStarts := p.strided(p.copyOf(p.a), p.aRow, height)
	bPlaces, bStarts := p.strided(p.copyOf(p.groupB), p.bColumn, p.columns)
	aStep := p.times(fieldAStep, floatBytes)
	bStep := p.times(fieldBStep, floatBytes)

	p.label(step)
	if p.kind == shared && height > 1 {
		// A transposed a is read in as many streams as the panel is deep, which the processor cannot follow.
		p.prefetch(address{base: aStarts[0], offset: aheadOfTile})
	}
	p.addOuterProduct(sums, aPlaces, bPlaces)
	p.addToEach(aStarts, aStep)
	p.addToEach(bStarts, bStep)
	p.countDown(depth, 1, step)

	p.overC(p.c, sums, func(place address, sum value) { p.store(place, sum, nil) })
	p.add(p.a, p.times(fieldARow, floatBytes*height))
}

// addOuterProduct emits one step of the depth: a column of a times a row of b.
func (p product) addOuterProduct(sums [][]value, aPlaces, bPlaces []address) {
	var bs []value
	for _, place := range bPlaces {
		bs = append(bs, p.load(place, nil))
	}
	for i, place := range aPlaces {
		var a value
		if p.kind == laneWise {
			a = p.load(place, nil)
		} else {
			a = p.loadFactor(place)
		}
		for j, b := range bs {
			p.multiplyAdd(sums[i][j], a, b)
		}
	}
}
