package main

import (
	"fmt"
	"math"
	"strings"
)

// goStatements holds each operation as Go. The first argument is the result's name.
var goStatements = map[string]string{
	"add":          "%s := %s + %s",
	"sub":          "%s := %s - %s",
	"mul":          "%s := %s * %s",
	"div":          "%s := %s / %s",
	"fma":          "%s := %s*%s + %s",
	"sqrt":         "%s := float32(math.Sqrt(float64(%s)))",
	"max":          "%[1]s := pick.If(%[2]s > %[3]s, %[2]s, %[3]s)",
	"less":         "%s := pick.If(%s < %s, %s, %s)",
	"equal":        "%s := pick.If(%s == %s, %s, %s)",
	"and":          "%s := math.Float32frombits(math.Float32bits(%s) & math.Float32bits(%s))",
	"or":           "%s := math.Float32frombits(math.Float32bits(%s) | math.Float32bits(%s))",
	"xor":          "%s := math.Float32frombits(math.Float32bits(%s) ^ math.Float32bits(%s))",
	"signed":       "%s := pick.If(math.Float32bits(%s) >= 1<<31, %s, %s)",
	"toSign":       "%s := math.Float32frombits(math.Float32bits(%s) << 8)",
	"toExponent":   "%s := math.Float32frombits(math.Float32bits(%s) << 23)",
	"fromExponent": "%s := math.Float32frombits(math.Float32bits(%s) >> 23)",
}

func (k kernel) private(suffix string) string {
	return strings.ToLower(k.name[:1]) + k.name[1:] + suffix
}

// each joins the operands, written with one format for slices and another for scalars.
func (k kernel) each(sliceFormat, scalarFormat string) string {
	var parts []string
	for _, o := range k.operandList() {
		format := sliceFormat
		if o.kind == scalar {
			format = scalarFormat
		}
		parts = append(parts, fmt.Sprintf(format, o.name))
	}
	return strings.Join(parts, ", ")
}

func (k kernel) firstOf(kind operandKind) string {
	for _, o := range k.operandList() {
		if o.kind == kind {
			return o.name
		}
	}
	return ""
}

func portableSource() string {
	var out strings.Builder
	out.WriteString("package vec\n\nimport (\n\"math\"\n\n\"github.com/sweep/sweep/internal/pick\"\n)\n")
	for _, k := range kernels {
		fmt.Fprintf(&out, "\nfunc %s(%s) {\n", k.private("Portable"), k.each("%s []float32", "%s float32"))
		coefficient := k.firstOf(lanes)
		if coefficient != "" {
			out.WriteString("lane := 0\n")
		}
		fmt.Fprintf(&out, "for i := range %s {\n", k.firstOf(array))
		writeGoBody(&out, k)
		if coefficient != "" {
			fmt.Fprintf(&out, "if lane++; lane == len(%s) {\nlane = 0\n}\n", coefficient)
		}
		out.WriteString("}\n}\n")
	}
	return out.String()
}

func writeGoBody(out *strings.Builder, k kernel) {
	places := map[string]string{}
	for _, o := range k.operandList() {
		places[o.name] = o.name + map[operandKind]string{array: "[i]", lanes: "[lane]"}[o.kind]
	}
	names := map[*node]string{}
	for i, n := range k.trace() {
		names[n] = fmt.Sprintf("v%d", i)
		switch n.op {
		case "const":
			names[n] = fmt.Sprintf("float32(%v)", math.Float32frombits(n.bits))
			if n.bits == 1<<31 { // Go has no constant for minus zero
				names[n] = "math.Float32frombits(1 << 31)"
			}
		case "load":
			fmt.Fprintf(out, "%s := %s\n", names[n], places[n.operand])
		case "store":
			fmt.Fprintf(out, "%s = %s\n", places[n.operand], names[n.args[0]])
		default:
			args := []any{names[n]}
			for _, arg := range n.args {
				args = append(args, names[arg])
			}
			fmt.Fprintf(out, goStatements[n.op]+"\n", args...)
		}
	}
}

// dispatchSource writes the exported functions, which check lengths and call the kernel set in use.
func dispatchSource(constraint string, sets []instructionSet) string {
	var out strings.Builder
	fmt.Fprintf(&out, "//go:build %s\n\npackage vec\n", constraint)
	for _, k := range kernels {
		fmt.Fprintf(&out, "\n// %s %s\nfunc %[1]s(%[3]s) {\n", k.name, k.doc, k.each("%s []float32", "%s float32"))
		if len(sets) > 0 {
			writeAssemblyCalls(&out, k, sets)
		}
		fmt.Fprintf(&out, "%s(%s)\n}\n", k.private("Portable"), k.each("%s", "%s"))
	}
	return out.String()
}

func writeAssemblyCalls(out *strings.Builder, k kernel, sets []instructionSet) {
	period := "line"
	if name := k.firstOf(lanes); name != "" {
		period = "wholeVectors(len(" + name + "))"
	}
	fmt.Fprintf(out, "n, period := len(%s), %s\nif n == 0 {\nreturn\n}\n", k.firstOf(array), period)
	for _, o := range k.operandList()[1:] {
		if length := map[operandKind]string{array: "n", lanes: "period"}[o.kind]; length != "" {
			fmt.Fprintf(out, "_ = %s[%s-1]\n", o.name, length)
		}
	}
	for _, set := range sets {
		fmt.Fprintf(out, "if inUse == %s {\n%s(%s, n, period)\nreturn\n}\n", set.name, k.private(set.name), k.each("&%s[0]", "%s"))
	}
}
