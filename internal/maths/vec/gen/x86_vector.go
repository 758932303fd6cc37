package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a x86) vector() reg.VecVirtual {
	if a.hasMasks {
		return build.ZMM()
	}
	return build.YMM()
}

var symbols = map[string]op.Mem{}

// data returns the address of read-only words, which it emits the first time that it sees their name.
func data(name string, words []uint32) op.Mem {
	if _, ok := symbols[name]; !ok {
		symbols[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i, word := range words {
			build.DATA(floatBytes*i, op.U32(word))
		}
	}
	return symbols[name]
}

func (a x86) zero() value {
	r := a.vector()
	build.VXORPS(r, r, r)
	return r
}

// tailMask loads from a table of ones and then zeros.
func (a x86) tailMask(absent value) value {
	mask := a.vector()
	width := int(mask.Size()) / floatBytes
	table := make([]uint32, 2*width)
	for i := range width {
		table[i] = math.MaxUint32
	}
	base := build.GP64()
	build.LEAQ(data(fmt.Sprint("tail", width), table), base)
	a.reload(mask, address{base: base, index: absent})
	if !a.hasMasks {
		return mask
	}
	k := build.K()
	build.VPTESTMD(mask, mask, k)
	return k
}

func (a x86) load(from address, mask value) value {
	to := a.vector()
	switch {
	case mask == nil:
		a.reload(to, from)
	case a.hasMasks:
		build.VMOVUPS_Z(avo(from), avo(mask), to)
	default:
		build.VMASKMOVPS(avo(from), avo(mask), to)
	}
	return to
}

func (a x86) store(to address, x, mask value) {
	switch {
	case mask == nil:
		build.VMOVUPS(avo(x), avo(to))
	case a.hasMasks:
		build.VMOVUPS(avo(x), avo(mask), avo(to))
	default:
		build.VMASKMOVPS(avo(x), avo(mask), avo(to))
	}
}

func (x86) reload(dst value, from address) { build.VMOVUPS(avo(from), avo(dst)) }

func (a x86) broadcast(from address) value  { return a.broadcastFrom(avo(from)) }
func (a x86) loadFactor(from address) value { return a.broadcast(from) }

func (a x86) broadcastParam(name string) value {
	return a.broadcastFrom(onStack(build.Param(name)).Addr)
}

func (a x86) broadcastFrom(memory op.Op) value {
	r := a.vector()
	build.VBROADCASTSS(memory, r)
	return r
}

func (x86) multiplyAdd(sum, x, y value) { build.VFMADD231PS(avo(y), avo(x), avo(sum)) }

func (a x86) fma(args []value, spent []bool) value {
	for factor := range 2 {
		if spent[factor] {
			build.VFMADD213PS(avo(args[2]), avo(args[1-factor]), avo(args[factor]))
			return args[factor]
		}
	}
	sum := args[2]
	if !spent[2] {
		sum = a.vector()
		build.VMOVAPS(avo(args[2]), avo(sum))
	}
	a.multiplyAdd(sum, args[0], args[1])
	return sum
}

var x86Instructions = map[operation]func(...op.Op){
	opAdd: build.VADDPS,
	opSub: build.VSUBPS,
	opMul: build.VMULPS,
	opDiv: build.VDIVPS,
	opMax: build.VMAXPS,
	opAnd: build.VANDPS,
	opOr:  build.VORPS,
	opXor: build.VXORPS,
}

// predicates holds the codes of VCMPPS. Both are false for a NaN.
var predicates = map[operation]op.U8{opIfEqual: 0x00, opIfLess: 0x11}

func (a x86) compute(n *node, values []value) value {
	var args []op.Op
	for _, x := range values {
		args = append(args, avo(x))
	}
	result := a.vector()
	switch n.op {
	case opConstant:
		build.VBROADCASTSS(data(fmt.Sprintf("f%08x", n.bits), []uint32{n.bits}), result)
	case opSqrt:
		build.VSQRTPS(args[0], result)
	case opToSign, opToExponent:
		build.VPSLLD(op.U8(leftShifts[n.op]), args[0], result)
	case opFromExponent:
		build.VPSRLD(op.U8(fractionBits), args[0], result)
	case opIfSignSet:
		a.blend(a.signMask(args[0]), args[1], args[2], result)
	case opIfLess, opIfEqual:
		a.blend(a.compare(predicates[n.op], args[0], args[1]), args[2], args[3], result)
	default:
		instructionFor(x86Instructions, n)(args[1], args[0], result)
	}
	return result
}

func (a x86) signMask(x op.Op) op.Op {
	if !a.hasMasks {
		return x // AVX2 blends by the sign bits
	}
	mask := build.K()
	build.VPMOVD2M(x, mask)
	return mask
}

func (a x86) compare(predicate op.U8, x, y op.Op) op.Op {
	var mask op.Op
	if a.hasMasks {
		mask = build.K()
	} else {
		mask = a.vector()
	}
	build.VCMPPS(predicate, y, x, mask)
	return mask
}

func (a x86) blend(mask, then, otherwise, result op.Op) {
	if a.hasMasks {
		build.VBLENDMPS(then, otherwise, mask, result)
	} else {
		build.VBLENDVPS(mask, then, otherwise, result)
	}
}

// loadQuads is for AVX2 only.
func (x86) loadQuads(from []address) value {
	r := build.YMM()
	build.VMOVUPS(avo(from[0]), r.AsX())
	build.VINSERTF128(op.U8(1), avo(from[1]), r, r)
	return r
}

var x86Interleavings = map[interleaving]func(...op.Op){
	{}:                        build.VUNPCKLPS,
	{high: true}:              build.VUNPCKHPS,
	{pairs: true}:             build.VUNPCKLPD,
	{high: true, pairs: true}: build.VUNPCKHPD,
}

func (a x86) interleave(x, y value, kind interleaving) value {
	r := a.vector()
	x86Interleavings[kind](avo(y), avo(x), r)
	return r
}
