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
	floats, n := param("floats"), param("n")
	build.PREFETCHT0(op.Mem{Base: floats, Index: n, Scale: 4, Disp: -4})
	build.Label("line")
	build.PREFETCHT0(op.Mem{Base: floats})
	build.ADDQ(op.U8(64), floats)
	build.SUBQ(op.U8(16), n)
	build.JG(op.LabelRef("line"))
	build.RET()
}

// gather emits a function that copies chosen rows of whole cache lines. It asks for each row's successor
// by four while it copies, since the processor cannot guess where that lies. It serves both instruction sets.
func gather() {
	build.TEXT("gatherAVX2", build.NOSPLIT, "func(dst, src *float32, rows *int32, n, step int)")
	build.Pragma("noescape")
	dst, src, rows, n, step := param("dst"), param("src"), param("rows"), param("n"), param("step")
	build.SHLQ(op.U8(2), step)
	rowAt := func(index op.Mem) reg.Register {
		row := build.GP64()
		build.MOVLQSX(index, row)
		build.IMULQ(step, row)
		build.ADDQ(src, row)
		return row
	}

	build.Label("row")
	distance, offset := build.GP64(), build.GP64()
	build.XORQ(offset, offset)
	build.MOVQ(op.U32(4), distance)
	build.CMPQ(n, distance)
	build.CMOVQLE(offset, distance)
	row, ahead := rowAt(op.Mem{Base: rows}), rowAt(op.Mem{Base: rows, Index: distance, Scale: 4})
	build.Label("line")
	build.PREFETCHT0(op.Mem{Base: ahead, Index: offset, Scale: 1})
	for _, half := range []int{0, 32} {
		floats := build.YMM()
		build.VMOVUPS(op.Mem{Base: row, Index: offset, Scale: 1, Disp: half}, floats)
		build.VMOVUPS(floats, op.Mem{Base: dst, Index: offset, Scale: 1, Disp: half})
	}
	build.ADDQ(op.U8(64), offset)
	build.CMPQ(offset, step)
	build.JL(op.LabelRef("line"))
	build.ADDQ(step, dst)
	build.ADDQ(op.U8(4), rows)
	build.DECQ(n)
	build.JG(op.LabelRef("row"))
	build.VZEROUPPER()
	build.RET()
}

// spread emits a function that repeats each of n floats in all lanes. It serves both instruction sets.
func spread() {
	build.TEXT("spreadAVX2", build.NOSPLIT, "func(dst, src *float32, n, lanes int)")
	build.Pragma("noescape")
	dst, src, n, lanes := param("dst"), param("src"), param("n"), param("lanes")
	build.Label("row")
	floats, left := build.YMM(), build.GP64()
	build.VBROADCASTSS(op.Mem{Base: src}, floats)
	build.MOVQ(lanes, left)
	build.Label("lanes")
	build.VMOVUPS(floats, op.Mem{Base: dst})
	build.ADDQ(op.U8(32), dst)
	build.SUBQ(op.U8(8), left)
	build.JG(op.LabelRef("lanes"))
	build.ADDQ(op.U8(4), src)
	build.DECQ(n)
	build.JG(op.LabelRef("row"))
	build.VZEROUPPER()
	build.RET()
}
