package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

// The offsets of the fields of vec.panel.
const (
	fieldA, fieldB, fieldC = 0, 24, 48

	fieldRows = 72 + 8*(iota-1)
	fieldDepth
	fieldGroups
	fieldARow
	fieldAStep
	fieldBColumn
	fieldBStep
	fieldCRow
	fieldCColumn
)

// A product is the state of one matrix product function while it is emitted. Steps are in floats.
type product struct {
	instructionSet
	columns       int
	laneWise      bool
	panel         reg.Register
	a, c          reg.Register // the corner of the current tile
	aRow, bColumn reg.Register
	groupB, add   op.Mem
}

// product emits a function that multiplies a vec.panel, in tiles of up to six rows by `columns` registers.
// An element of a is one float for all lanes or, if laneWise, a register of them.
func (s instructionSet) product(columns int, laneWise bool) {
	name := map[bool]string{false: "shared", true: "laneWise"}[laneWise]
	build.TEXT(fmt.Sprintf("%s%d%s", name, columns, s.name), build.NOSPLIT, "func(panel *[]float32, add bool)")
	build.Pragma("noescape")
	add, _ := build.Param("add").Resolve()
	p := product{
		instructionSet: s, columns: columns, laneWise: laneWise, panel: param("panel"),
		a: build.GP64(), c: build.GP64(), groupB: build.AllocLocal(8), add: add.Addr,
	}
	p.aRow, p.bColumn = p.read(fieldARow), p.read(fieldBColumn)
	build.SHLQ(op.U8(2), p.aRow)
	build.SHLQ(op.U8(2), p.bColumn)
	groupC, groups, rows := build.AllocLocal(8), build.AllocLocal(8), build.GP64()
	build.MOVQ(p.read(fieldB), p.groupB)
	build.MOVQ(p.read(fieldC), groupC)
	build.MOVQ(p.read(fieldGroups), groups)

	build.Label("group")
	build.MOVQ(p.field(fieldA), p.a)
	build.MOVQ(groupC, p.c)
	build.MOVQ(p.field(fieldRows), rows)
	build.Label("rows")
	tallest := 1
	if columns <= s.tileColumns {
		tallest = tileRows
		// Seven and eight rows go as two tiles of middling height, since a flat one waits on its own sums.
		for _, n := range []int{7, 8} {
			build.CMPQ(rows, op.U8(n))
			build.JE(op.LabelRef("tile4"))
		}
	}
	for height := tallest; height > 0; height-- {
		if height > 1 {
			build.CMPQ(rows, op.U8(height))
			build.JL(op.LabelRef(fmt.Sprint("below", height)))
		}
		if height == 4 {
			build.Label("tile4")
		}
		p.tile(height)
		build.SUBQ(op.U8(height), rows)
		build.JG(op.LabelRef("rows"))
		if height > 1 {
			build.JMP(op.LabelRef("next"))
			build.Label(fmt.Sprint("below", height))
		}
	}
	build.Label("next")
	build.ADDQ(p.times(fieldBColumn, 4*columns), p.groupB)
	build.ADDQ(p.times(fieldCColumn, 4*columns), groupC)
	build.DECQ(groups)
	build.JG(op.LabelRef("group"))
	build.VZEROUPPER()
	build.RET()
}

func (p product) field(offset int) op.Mem { return op.Mem{Base: p.panel, Disp: offset} }

func (p product) read(offset int) reg.Register {
	r := build.GP64()
	build.MOVQ(p.field(offset), r)
	return r
}

func (p product) times(offset, factor int) reg.Register {
	r := build.GP64()
	build.IMUL3Q(op.U32(factor), p.field(offset), r)
	return r
}

// spaced returns the addresses base + i·step for i below n (at most 6), and the registers they start from.
func spaced(base, step reg.Register, n int) (addresses []op.Mem, starts []reg.Register) {
	for i := range n {
		if i == 3 {
			further := build.GP64()
			build.LEAQ(op.Mem{Base: base, Index: step, Scale: 2}, further)
			build.ADDQ(step, further)
			base = further
		}
		if i%3 == 0 {
			addresses, starts = append(addresses, op.Mem{Base: base}), append(starts, base)
		} else {
			addresses = append(addresses, op.Mem{Base: base, Index: step, Scale: uint8(i % 3)})
		}
	}
	return addresses, starts
}

// overC visits the tile's places in c, from the corner, which it moves to the next tile.
func (p product) overC(corner reg.Register, sums [][]reg.VecVirtual, visit func(op.Mem, reg.VecVirtual)) {
	rowStep := p.times(fieldCRow, 4)
	places, starts := spaced(corner, p.times(fieldCColumn, 4), p.columns)
	for _, row := range sums {
		for j, sum := range row {
			visit(places[j], sum)
		}
		for _, start := range starts {
			build.ADDQ(rowStep, start)
		}
	}
}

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
	build.CMPB(p.add, op.U8(0))
	build.JE(op.LabelRef(label("start")))
	corner := build.GP64()
	build.MOVQ(p.c, corner)
	p.overC(corner, sums, func(m op.Mem, sum reg.VecVirtual) { build.VMOVUPS(m, sum) })

	build.Label(label("start"))
	a, b, depth := build.GP64(), build.GP64(), p.read(fieldDepth)
	build.MOVQ(p.a, a)
	build.MOVQ(p.groupB, b)
	aPlaces, aStarts := spaced(a, p.aRow, height)
	bPlaces, bStarts := spaced(b, p.bColumn, p.columns)
	aStep, bStep := p.times(fieldAStep, 4), p.times(fieldBStep, 4)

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
	build.ADDQ(p.times(fieldARow, 4*height), p.a)
}

func (p product) multiplyAdd(sums [][]reg.VecVirtual, aPlaces, bPlaces []op.Mem) {
	var bs []reg.VecVirtual
	for j, place := range bPlaces {
		bs = append(bs, p.register())
		build.VMOVUPS(place, bs[j])
	}
	for i, place := range aPlaces {
		a := p.register()
		if p.laneWise {
			build.VMOVUPS(place, a)
		} else {
			build.VBROADCASTSS(place, a)
		}
		for j, b := range bs {
			build.VFMADD231PS(b, a, sums[i][j])
		}
	}
}
