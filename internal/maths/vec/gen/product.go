package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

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

	panel         reg.Register
	a, c          reg.Register // the corner of the current tile
	aRow, bColumn reg.Register // steps, in bytes
	groupB        op.Mem       // the corner of the current group of columns
}

// product emits a function that multiplies a vec.panel, in tiles of up to six rows by `columns` registers.
func (s instructionSet) product(columns int, kind productKind) {
	build.TEXT(fmt.Sprintf("%s%d%s", kind, columns, s.name), build.NOSPLIT, "func(panel *[]float32, add bool)")
	build.Pragma("noescape")
	p := product{
		instructionSet: s,
		columns:        columns,
		kind:           kind,
		panel:          param("panel"),
		a:              build.GP64(),
		c:              build.GP64(),
		groupB:         build.AllocLocal(wordBytes),
	}
	p.aRow = p.read(fieldARow)
	p.bColumn = p.read(fieldBColumn)
	toBytes(p.aRow)
	toBytes(p.bColumn)
	groupC := build.AllocLocal(wordBytes)
	groups := build.AllocLocal(wordBytes)
	rows := build.GP64()
	build.MOVQ(p.read(fieldB), p.groupB)
	build.MOVQ(p.read(fieldC), groupC)
	build.MOVQ(p.read(fieldGroups), groups)

	build.Label("group")
	build.MOVQ(p.field(fieldA), p.a)
	build.MOVQ(groupC, p.c)
	build.MOVQ(p.field(fieldRows), rows)
	p.tilesDown(rows)
	build.ADDQ(p.times(fieldBColumn, floatBytes*columns), p.groupB)
	build.ADDQ(p.times(fieldCColumn, floatBytes*columns), groupC)
	build.DECQ(groups)
	build.JG(op.LabelRef("group"))
	build.VZEROUPPER()
	build.RET()
}

// tilesDown emits a loop that covers the rows of one group of columns, each time with the tallest tile that fits.
func (p product) tilesDown(rows reg.Register) {
	const middling = 4
	middlingTile := fmt.Sprint("tile", middling)
	build.Label("rows")
	tallest := 1
	if p.columns <= p.tileColumns {
		tallest = tileRows
		// Seven and eight rows go as two tiles of middling height, since a flat one waits on its own sums.
		for _, n := range []int{7, 8} {
			build.CMPQ(rows, op.U8(n))
			build.JE(op.LabelRef(middlingTile))
		}
	}
	for height := tallest; height > 0; height-- {
		lower := fmt.Sprint("below", height)
		if height > 1 {
			build.CMPQ(rows, op.U8(height))
			build.JL(op.LabelRef(lower))
		}
		if height == middling {
			build.Label(middlingTile)
		}
		p.tile(height)
		build.SUBQ(op.U8(height), rows)
		build.JG(op.LabelRef("rows"))
		if height > 1 {
			build.JMP(op.LabelRef("next"))
			build.Label(lower)
		}
	}
	build.Label("next")
}

func (p product) field(offset int) op.Mem { return op.Mem{Base: p.panel, Disp: offset} }

func (p product) read(offset int) reg.Register {
	r := build.GP64()
	build.MOVQ(p.field(offset), r)
	return r
}

// times returns a new register that holds a field times a factor.
func (p product) times(offset, factor int) reg.Register {
	r := build.GP64()
	build.IMUL3Q(op.U32(factor), p.field(offset), r)
	return r
}

// strided returns the addresses base + i·step for i below n (at most 6), and the registers they start from.
// An address can scale the step by 1 or 2 but not by 3, so the second three start from a register of their own.
func strided(base, step reg.Register, n int) (addresses []op.Mem, starts []reg.Register) {
	for i := range n {
		if i == 3 {
			further := build.GP64()
			build.LEAQ(op.Mem{Base: base, Index: step, Scale: 2}, further)
			build.ADDQ(step, further)
			base = further
		}
		if i%3 == 0 {
			addresses = append(addresses, op.Mem{Base: base})
			starts = append(starts, base)
		} else {
			addresses = append(addresses, op.Mem{Base: base, Index: step, Scale: uint8(i % 3)})
		}
	}
	return addresses, starts
}

// overC visits the tile's places in c, from the corner, which it moves to the next tile.
func (p product) overC(corner reg.Register, sums [][]reg.VecVirtual, visit func(op.Mem, reg.VecVirtual)) {
	rowStep := p.times(fieldCRow, floatBytes)
	places, starts := strided(corner, p.times(fieldCColumn, floatBytes), p.columns)
	for _, row := range sums {
		for j, sum := range row {
			visit(places[j], sum)
		}
		for _, start := range starts {
			build.ADDQ(rowStep, start)
		}
	}
}

// tile emits the sums of one tile, which stay in registers down the whole depth, and moves on to the next tile.
func (p product) tile(height int) {
	label := func(name string) string { return fmt.Sprint(name, height) }
	sums := make([][]reg.VecVirtual, height)
	for i := range sums {
		for range p.columns {
			sum := p.register()
			build.VXORPS(sum, sum, sum)
			sums[i] = append(sums[i], sum)
		}
	}
	build.CMPB(paramAddress("add"), op.U8(0))
	build.JE(op.LabelRef(label("start")))
	corner := build.GP64()
	build.MOVQ(p.c, corner)
	p.overC(corner, sums, func(m op.Mem, sum reg.VecVirtual) { build.VMOVUPS(m, sum) })

	build.Label(label("start"))
	a := build.GP64()
	b := build.GP64()
	depth := p.read(fieldDepth)
	build.MOVQ(p.a, a)
	build.MOVQ(p.groupB, b)
	aPlaces, aStarts := strided(a, p.aRow, height)
	bPlaces, bStarts := strided(b, p.bColumn, p.columns)
	aStep := p.times(fieldAStep, floatBytes)
	bStep := p.times(fieldBStep, floatBytes)

	build.Label(label("sum"))
	p.multiplyAdd(sums, aPlaces, bPlaces)
	for _, start := range aStarts {
		build.ADDQ(aStep, start)
	}
	for _, start := range bStarts {
		build.ADDQ(bStep, start)
	}
	build.DECQ(depth)
	build.JG(op.LabelRef(label("sum")))

	p.overC(p.c, sums, func(m op.Mem, sum reg.VecVirtual) { build.VMOVUPS(sum, m) })
	build.ADDQ(p.times(fieldARow, floatBytes*height), p.a)
}

// multiplyAdd emits one step of the depth: a column of a times a row of b.
func (p product) multiplyAdd(sums [][]reg.VecVirtual, aPlaces, bPlaces []op.Mem) {
	var bs []reg.VecVirtual
	for j, place := range bPlaces {
		bs = append(bs, p.register())
		build.VMOVUPS(place, bs[j])
	}
	for i, place := range aPlaces {
		a := p.register()
		if p.kind == laneWise {
			build.VMOVUPS(place, a)
		} else {
			build.VBROADCASTSS(place, a)
		}
		for j, b := range bs {
			build.VFMADD231PS(b, a, sums[i][j])
		}
	}
}
