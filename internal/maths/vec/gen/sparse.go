package main

import "fmt"

// An entry of a sparse row is a column, as an int32, and then the float that stands there.
const (
	entryValue = floatBytes
	entryBytes = 2 * floatBytes
)

// sparseProducts emits, for each width of tile, the two functions that multiply a vec.panel whose a is sparse.
// Its depth counts the entries of a row, and each entry names a row of b.
func (s instructionSet) sparseProducts() {
	for columns := 1; columns <= s.flatColumns; columns++ {
		s.sparseProduct("collect", columns, product.collectRow)
		s.sparseProduct("scatter", columns, product.scatterRow)
	}
}

// sparseProduct emits a function that visits each row of c, `columns` registers at a time.
func (s instructionSet) sparseProduct(name string, columns int, emitRow func(p product, row []value)) {
	s.begin(fmt.Sprintf("%s%d%s", name, columns, s.name), "func(panel *[]float32)")
	whole := product{instructionSet: s, columns: columns, panel: s.param("panel")}
	whole.overGroups(func(p product, rows value) {
		p.label("row")
		var row []value
		for range columns {
			row = append(row, p.zero())
		}
		emitRow(p, row)
		p.add(p.a, p.times(fieldARow, floatBytes))
		p.countDown(rows, 1, "row")
	})
	s.end()
}

// collectRow emits the sums of a row of c: each entry's value times its row of b.
func (p product) collectRow(sums []value) {
	p.overEntries(func(factor value, column int, place address) {
		p.multiplyAdd(sums[column], factor, p.load(place, nil))
	})
	p.overC(p.c, [][]value{sums}, func(place address, sum value) { p.store(place, sum, nil) })
}

// scatterRow emits the reverse: it adds each entry's value times the row of c to the entry's row of b.
func (p product) scatterRow(row []value) {
	p.overC(p.c, [][]value{row}, func(place address, x value) { p.reload(x, place) })
	p.overEntries(func(factor value, column int, place address) {
		sum := p.load(place, nil)
		p.multiplyAdd(sum, factor, row[column])
		p.store(place, sum, nil)
	})
}

// overEntries emits a loop over the entries of a row of a, which visits the tile's places in each one's row of b.
func (p product) overEntries(visit func(factor value, column int, place address)) {
	entry := p.copyOf(p.a)
	left := p.read(fieldDepth)
	bStep := p.times(fieldBStep, floatBytes)

	p.label("entry")
	rowOfB := p.readInt32(address{base: entry})
	p.multiply(rowOfB, bStep)
	p.add(rowOfB, p.groupB)
	factor := p.loadFactor(address{base: entry, offset: entryValue})
	places, _ := p.strided(rowOfB, p.bColumn, p.columns)
	for column, place := range places {
		visit(factor, column, place)
	}
	p.add(entry, immediate(entryBytes))
	p.countDown(left, 1, "entry")
}
