package main

import "slices"

// A vectorInstruction has an opcode if Go's assembler does not know it.
type vectorInstruction struct {
	format string
	opcode uint32
}

const (
	threeVectors = " V%v.S4, V%v.S4, V%v.S4"
	threeAsBytes = " V%v.B16, V%v.B16, V%v.B16"
)

var arm64Instructions = map[operation]vectorInstruction{
	opAdd:  {format: "FADD" + threeVectors, opcode: 0x4e20d400},
	opSub:  {format: "FSUB" + threeVectors, opcode: 0x4ea0d400},
	opMul:  {format: "FMUL" + threeVectors, opcode: 0x6e20dc00},
	opDiv:  {format: "FDIV" + threeVectors, opcode: 0x6e20fc00},
	opSqrt: {format: "FSQRT V%v.S4, V%v.S4", opcode: 0x6ea1f800},
	opAnd:  {format: "VAND" + threeAsBytes},
	opOr:   {format: "VORR" + threeAsBytes},
	opXor:  {format: "VEOR" + threeAsBytes},
}

// These set all the bits of the lanes for which they hold. The first two are false for a NaN.
var (
	isEqual   = vectorInstruction{format: "FCMEQ" + threeVectors, opcode: 0x4e20e400}
	isGreater = vectorInstruction{format: "FCMGT" + threeVectors, opcode: 0x6ea0e400}
	isSignSet = vectorInstruction{format: "CMLT $0, V%v.S4, V%v.S4", opcode: 0x4ea0a800}
)

var (
	copyVector          = vectorInstruction{format: "VMOV V%v.B16, V%v.B16"}
	loadIndexed         = vectorInstruction{format: "FMOVQ (%[2]v)(%[1]v), F%[3]v", opcode: 0x3ce06800}
	storeIndexed        = vectorInstruction{format: "FMOVQ F%[3]v, (%[2]v)(%[1]v)", opcode: 0x3ca06800}
	multiplyAddFirstOne = vectorInstruction{format: "FMLA V%v.S[0], V%v.S4, V%v.S4", opcode: 0x4f801000}
)

func (a *arm64) vector() value { return &armRegister{isVector: true} }

// apply emits an instruction with its result and its arguments, and returns the result.
func (a *arm64) apply(v vectorInstruction, result value, args ...value) value {
	reversed := []any{result}
	for _, arg := range args {
		reversed = append(reversed, arg)
	}
	slices.Reverse(reversed)
	a.instructions = append(a.instructions, instruction{format: v.format, args: reversed, opcode: v.opcode})
	return result
}

// into emits an instruction whose last argument is a new register, and returns that.
func (a *arm64) into(format string, args ...any) value {
	result := a.vector()
	a.emit(format, append(args, result)...)
	return result
}

func (a *arm64) zero() value { return a.into("VMOVI $0, V%v.B16") }

// laneOffsets stands in for a mask, which NEON lacks. It says where each of a register's first three floats lies,
// in bytes. Those that are absent lie on the last one that is present.
type laneOffsets [3]value

func (a *arm64) tailMask(absent value) value {
	third := a.integer()
	a.move(third, immediate(len(laneOffsets{})*floatBytes))
	a.subtract(third, absent)
	second := a.integer()
	a.move(second, immediate(floatBytes))
	a.emit("CMP %v, %v", second, third)
	a.emit("CSEL LT, %v, %v, %v", third, second, second)
	return laneOffsets{nil, second, third}
}

func (a *arm64) load(from address, mask value) value {
	to := a.vector()
	if mask == nil {
		a.reload(to, from)
		return to
	}
	start := a.withoutIndex(from).base
	for lane, offset := range mask.(laneOffsets) {
		a.emit("VLD1 %v, V%v.S[%d]", a.withoutIndex(address{base: start, index: offset}), to, lane)
	}
	return to
}

func (a *arm64) store(to address, x, mask value) {
	if mask == nil {
		a.storeWhole(a.at(to), x)
		return
	}
	start := a.withoutIndex(to).base
	offsets := mask.(laneOffsets)
	// The absent floats go first, and are overwritten.
	for lane, offset := range slices.Backward(offsets[:]) {
		a.emit("VST1 V%v.S[%d], %v", x, lane, a.withoutIndex(address{base: start, index: offset}))
	}
}

func (a *arm64) storeWhole(to armAddress, x value) {
	if to.index == nil {
		a.emit("FMOVQ F%v, %v", x, to)
		return
	}
	a.apply(storeIndexed, x, to.base, to.index)
}

func (a *arm64) reload(dst value, from address) {
	place := a.at(from)
	if place.index == nil {
		a.emit("FMOVQ %v, F%v", place, dst)
		return
	}
	a.apply(loadIndexed, dst, place.base, place.index)
}

func (a *arm64) loadQuads(from []address) value { return a.load(from[0], nil) }

func (a *arm64) broadcast(from address) value {
	return a.into("VLD1R %v, [V%v.S4]", a.withoutIndex(from))
}

func (a *arm64) broadcastParam(name string) value { return a.into("VDUP %v, V%v.S4", a.param(name)) }

// A firstFloat is a register of which only the first float counts. A product can take that for all lanes,
// whereas a broadcast would occupy one of the units that multiply.
type firstFloat struct{ register value }

func (a *arm64) loadFactor(from address) value {
	return firstFloat{register: a.into("FMOVS %v, F%v", a.at(from))}
}

func (a *arm64) multiplyAdd(sum, x, y value) {
	if factor, ok := x.(firstFloat); ok {
		a.apply(multiplyAddFirstOne, sum, y, factor.register)
		return
	}
	a.emit("VFMLA"+threeVectors, y, x, sum)
}

func (a *arm64) fma(args []value, spent []bool) value {
	sum := args[2]
	if !spent[2] {
		sum = a.apply(copyVector, a.vector(), sum)
	}
	a.multiplyAdd(sum, args[0], args[1])
	return sum
}

func (a *arm64) compute(n *node, args []value) value {
	switch n.op {
	case opConstant:
		return a.into("VMOVQ $0x%08[1]x%08[1]x, $0x%08[1]x%08[1]x, V%[2]v", n.bits)
	case opToSign, opToExponent:
		return a.into("VSHL $%d, V%v.S4, V%v.S4", leftShifts[n.op], args[0])
	case opFromExponent:
		return a.into("VUSHR $%d, V%v.S4, V%v.S4", fractionBits, args[0])
	case opMax: // FMAX treats NaN and the zeros otherwise
		return a.choose(a.apply(isGreater, a.vector(), args...), args[0], args[1])
	case opIfLess:
		return a.choose(a.apply(isGreater, a.vector(), args[1], args[0]), args[2], args[3])
	case opIfEqual:
		return a.choose(a.apply(isEqual, a.vector(), args[0], args[1]), args[2], args[3])
	case opIfSignSet:
		return a.choose(a.apply(isSignSet, a.vector(), args[0]), args[1], args[2])
	}
	return a.apply(instructionFor(arm64Instructions, n), a.vector(), args...)
}

// choose overwrites the mask.
func (a *arm64) choose(mask, then, otherwise value) value {
	a.emit("VBSL"+threeAsBytes, otherwise, then, mask)
	return mask
}

var arm64Interleavings = map[interleaving]string{
	{}:                        "VZIP1" + threeVectors,
	{high: true}:              "VZIP2" + threeVectors,
	{pairs: true}:             "VZIP1 V%v.D2, V%v.D2, V%v.D2",
	{high: true, pairs: true}: "VZIP2 V%v.D2, V%v.D2, V%v.D2",
}

func (a *arm64) interleave(x, y value, kind interleaving) value {
	return a.into(arm64Interleavings[kind], y, x)
}
