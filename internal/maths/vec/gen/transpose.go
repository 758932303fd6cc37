package main

import (
	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose emits a function that turns eight rows of src into eight columns of dst, four floats at a time.
// It needs only AVX2 and serves both instruction sets.
func transpose() {
	const block = xmmBytes / floatBytes // rows and columns that half a register transposes
	build.TEXT("transposeAVX2", build.NOSPLIT, "func(dst, src *float32, dstStep, srcStep, columns int)")
	build.Pragma("noescape")
	dst := param("dst")
	src := param("src")
	dstStep := param("dstStep")
	srcStep := param("srcStep")
	columns := param("columns")
	toBytes(dstStep)
	toBytes(srcStep)
	lower := build.GP64()
	build.LEAQ(op.Mem{Base: src, Index: srcStep, Scale: block}, lower)
	upperRows, upperStarts := strided(src, srcStep, block)
	lowerRows, lowerStarts := strided(lower, srcStep, block)

	build.Label("block")
	// Each register gets an upper row in its low half, and a lower row in its high half.
	var rows [block]reg.VecVirtual
	for i := range rows {
		rows[i] = build.YMM()
		build.VMOVUPS(upperRows[i], rows[i].AsX())
		build.VINSERTF128(op.U8(1), lowerRows[i], rows[i], rows[i])
	}
	for _, interleave := range []func(...op.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
		first := build.YMM()
		second := build.YMM()
		interleave(rows[1], rows[0], first)
		interleave(rows[3], rows[2], second)
		for _, join := range []func(...op.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
			column := build.YMM()
			join(second, first, column)
			build.VMOVUPS(column, op.Mem{Base: dst})
			build.ADDQ(dstStep, dst)
		}
	}
	for _, start := range append(upperStarts, lowerStarts...) {
		build.ADDQ(op.U8(xmmBytes), start)
	}
	build.SUBQ(op.U8(block), columns)
	build.JG(op.LabelRef("block"))
	build.VZEROUPPER()
	build.RET()
}
