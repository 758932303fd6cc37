package main

import (
	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose emits a function that turns eight rows of src into eight columns of dst, four floats at a time.
// It needs only AVX2 and serves both instruction sets.
func transpose() {
	build.TEXT("transposeAVX2", build.NOSPLIT, "func(dst, src *float32, dstStep, srcStep, columns int)")
	build.Pragma("noescape")
	dst, src, dstStep, srcStep, columns := param("dst"), param("src"), param("dstStep"), param("srcStep"), param("columns")
	build.SHLQ(op.U8(2), dstStep)
	build.SHLQ(op.U8(2), srcStep)
	lower := build.GP64()
	build.LEAQ(op.Mem{Base: src, Index: srcStep, Scale: 4}, lower)
	upperRows, upperStarts := spaced(src, srcStep, 4)
	lowerRows, lowerStarts := spaced(lower, srcStep, 4)

	build.Label("block")
	var rows [4]reg.VecVirtual
	for i := range rows {
		rows[i] = build.YMM()
		build.VMOVUPS(upperRows[i], rows[i].AsX())
		build.VINSERTF128(op.U8(1), lowerRows[i], rows[i], rows[i])
	}
	for _, interleave := range []func(...op.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
		first, second := build.YMM(), build.YMM()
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
		build.ADDQ(op.U8(16), start)
	}
	build.SUBQ(op.U8(4), columns)
	build.JG(op.LabelRef("block"))
	build.VZEROUPPER()
	build.RET()
}
