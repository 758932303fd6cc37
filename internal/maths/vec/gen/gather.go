package main

import (
	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// prefetch emits a function that asks for the cache lines of n floats.
func prefetch() {
	build.TEXT("prefetch", build.NOSPLIT, "func(floats *float32, n int)")
	build.Pragma("noescape")
	floats := param("floats")
	n := param("n")
	build.PREFETCHT0(op.Mem{Base: floats, Index: n, Scale: floatBytes, Disp: -floatBytes}) // the last float
	build.Label("line")
	build.PREFETCHT0(op.Mem{Base: floats})
	build.ADDQ(op.U8(lineBytes), floats)
	build.SUBQ(op.U8(lineBytes/floatBytes), n)
	build.JG(op.LabelRef("line"))
	build.RET()
}

// gather emits a function that copies chosen rows of whole cache lines. While it copies one it prefetches
// a later one, since the processor cannot guess where that lies. It serves both instruction sets.
func gather() {
	const (
		rowsAhead  = 4
		indexBytes = 4
	)
	build.TEXT("gatherAVX2", build.NOSPLIT, "func(dst, src *float32, rows *int32, n, step int)")
	build.Pragma("noescape")
	dst := param("dst")
	src := param("src")
	rows := param("rows")
	n := param("n")
	step := param("step")
	toBytes(step)
	rowAt := func(index op.Mem) reg.Register {
		row := build.GP64()
		build.MOVLQSX(index, row)
		build.IMULQ(step, row)
		build.ADDQ(src, row)
		return row
	}

	build.Label("row")
	distance := build.GP64()
	offset := build.GP64()
	build.XORQ(offset, offset)
	build.MOVQ(op.U32(rowsAhead), distance)
	build.CMPQ(n, distance)
	build.CMOVQLE(offset, distance) // near the end, the distance is 0
	row := rowAt(op.Mem{Base: rows})
	ahead := rowAt(op.Mem{Base: rows, Index: distance, Scale: indexBytes})

	build.Label("line")
	build.PREFETCHT0(op.Mem{Base: ahead, Index: offset, Scale: 1})
	for _, half := range []int{0, ymmBytes} {
		floats := build.YMM()
		build.VMOVUPS(op.Mem{Base: row, Index: offset, Scale: 1, Disp: half}, floats)
		build.VMOVUPS(floats, op.Mem{Base: dst, Index: offset, Scale: 1, Disp: half})
	}
	build.ADDQ(op.U8(lineBytes), offset)
	build.CMPQ(offset, step)
	build.JL(op.LabelRef("line"))
	build.ADDQ(step, dst)
	build.ADDQ(op.U8(indexBytes), rows)
	build.DECQ(n)
	build.JG(op.LabelRef("row"))
	build.VZEROUPPER()
	build.RET()
}

// spread emits a function that repeats each of n floats in all lanes. It serves both instruction sets.
func spread() {
	build.TEXT("spreadAVX2", build.NOSPLIT, "func(dst, src *float32, n, lanes int)")
	build.Pragma("noescape")
	dst := param("dst")
	src := param("src")
	n := param("n")
	lanes := param("lanes")

	build.Label("row")
	floats := build.YMM()
	left := build.GP64()
	build.VBROADCASTSS(op.Mem{Base: src}, floats)
	build.MOVQ(lanes, left)
	build.Label("lanes")
	build.VMOVUPS(floats, op.Mem{Base: dst})
	build.ADDQ(op.U8(ymmBytes), dst)
	build.SUBQ(op.U8(ymmBytes/floatBytes), left)
	build.JG(op.LabelRef("lanes"))
	build.ADDQ(op.U8(floatBytes), src)
	build.DECQ(n)
	build.JG(op.LabelRef("row"))
	build.VZEROUPPER()
	build.RET()
}
