package main

import (
	"fmt"
	"math"
	"strings"
)

// goStatements holds each operation as Go. The first argument is the result's name.
var goStatements = map[operation]string{
	opAdd:          "%s := %s + %s",
	opSub:          "%s := %s - %s",
	opMul:          "%s := float32(%s * %s)", // the conversion keeps Go from fusing it with the next
	opDiv:          "%s := %s / %s",
	opFMA:          "%s := %s*%s + %s",
	opSqrt:         "%s := float32(math.Sqrt(float64(%s)))",
	opMax:          "%[1]s := %[3]s\nif %[2]s > %[3]s {\n%[1]s = %[2]s\n}",
	opIfLess:       "%[1]s := %[5]s\nif %[2]s < %[3]s {\n%[1]s = %[4]s\n}",
	opIfEqual:      "%[1]s := %[5]s\nif %[2]s == %[3]s {\n%[1]s = %[4]s\n}",
	opIfSignSet:    "%[1]s := %[4]s\nif math.Float32bits(%[2]s) >= 1<<31 {\n%[1]s = %[3]s\n}",
	opAnd:          "%s := math.Float32frombits(math.Float32bits(%s) & math.Float32bits(%s))",
	opOr:           "%s := math.Float32frombits(math.Float32bits(%s) | math.Float32bits(%s))",
	opXor:          "%s := math.Float32frombits(math.Float32bits(%s) ^ math.Float32bits(%s))",
	opToSign:       "%s := math.Float32frombits(math.Float32bits(%s) << 8)",
	opToExponent:   "%s := math.Float32frombits(math.Float32bits(%s) << 23)",
	opFromExponent: "%s := math.Float32frombits(math.Float32bits(%s) >> 23)",
}

func (k kernel) goParameters() string { return k.joinOperands("%s []float32", "%s float32") }

// portableSource returns every kernel as a plain Go loop.
func portableSource() string {
	var out strings.Builder
	out.WriteString("package vec\n\nimport \"math\"\n")
	for _, k := range kernels {
		fmt.Fprintf(&out, "\nfunc %s(%s) {\n", k.nameFor("Portable"), k.goParameters())
		coefficient := k.firstOf(lanes)
		if coefficient != "" {
			out.WriteString("lane := 0\n")
		}
		fmt.Fprintf(&out, "for i := range %s {\n", k.firstOf(array))
		writeGoBody(&out, k)
		if coefficient != "" {
			fmt.Fprintf(&out, "lane++\nif lane == len(%s) {\nlane = 0\n}\n", coefficient)
		}
		out.WriteString("}\n}\n")
	}
	return out.String()
}

func writeGoBody(out *strings.Builder, k kernel) {
	elements := map[string]string{}
	for _, o := range k.operandList() {
		elements[o.name] = goElement(o)
	}
	names := map[*node]string{}
	for i, n := range k.nodes() {
		names[n] = fmt.Sprintf("v%d", i)
		switch n.op {
		case opConstant:
			names[n] = goConstant(n.bits)
		case opLoad:
			fmt.Fprintf(out, "%s := %s\n", names[n], elements[n.operand])
		case opStore:
			fmt.Fprintf(out, "%s = %s\n", elements[n.operand], names[n.args[0]])
		default:
			args := []any{names[n]}
			for _, arg := range n.args {
				args = append(args, names[arg])
			}
			fmt.Fprintf(out, goStatements[n.op]+"\n", args...)
		}
	}
}

func goElement(o operand) string {
	switch o.kind {
	case array:
		return o.name + "[i]"
	case lanes:
		return o.name + "[lane]"
	}
	return o.name
}

func goConstant(bits uint32) string {
	if bits == signBit { // Go has no constant for minus zero
		return "math.Float32frombits(1 << 31)"
	}
	return fmt.Sprintf("float32(%v)", math.Float32frombits(bits))
}

// dispatchSource returns the exported functions, which check lengths and call the kernel set in use.
func dispatchSource(constraint string, sets ...instructionSet) string {
	var out strings.Builder
	fmt.Fprintf(&out, "//go:build %s\n\npackage vec\n", constraint)
	for _, k := range kernels {
		fmt.Fprintf(&out, "\n// %s %s\n", k.name, k.doc)
		fmt.Fprintf(&out, "func %s(%s) {\n", k.name, k.goParameters())
		if len(sets) > 0 {
			writeLengthChecks(&out, k)
		}
		for _, set := range sets {
			call := fmt.Sprintf("%s(%s, n, period)", k.nameFor(set.name), k.joinOperands("&%s[0]", "%s"))
			fmt.Fprintf(&out, "if inUse == %s {\n%s\nreturn\n}\n", set.name, call)
		}
		fmt.Fprintf(&out, "%s(%s)\n}\n", k.nameFor("Portable"), k.joinOperands("%s", "%s"))
	}
	return out.String()
}

// writeLengthChecks declares n and period, and checks the bounds that the assembly does not.
func writeLengthChecks(out *strings.Builder, k kernel) {
	period := "line"
	if name := k.firstOf(lanes); name != "" {
		period = "wholeVectors(len(" + name + "))"
	}
	fmt.Fprintf(out, "n, period := len(%s), %s\n", k.firstOf(array), period)
	out.WriteString("if n == 0 {\nreturn\n}\n")
	for _, o := range k.operandList()[1:] {
		switch o.kind {
		case array:
			fmt.Fprintf(out, "_ = %s[n-1]\n", o.name)
		case lanes:
			fmt.Fprintf(out, "_ = %s[period-1]\n", o.name)
		}
	}
}

// testTableSource returns the list from which the tests compare every kernel with its portable version.
func testTableSource() string {
	var out strings.Builder
	out.WriteString("//go:build unix\n\npackage vec\n\nvar elementwiseKernels = []elementwiseKernel{\n")
	for _, k := range kernels {
		var kinds []string
		for _, o := range k.operandList() {
			kinds = append(kinds, string(o.kind)+"Operand")
		}
		fmt.Fprintf(&out, "{name: %q, function: %s, operands: []operandKind{%s}},\n",
			k.nameFor(""), k.name, strings.Join(kinds, ", "))
	}
	out.WriteString("}\n")
	return out.String()
}
