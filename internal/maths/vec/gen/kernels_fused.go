package main

import (
	_ "embed"
	"fmt"
	"log"
	"strconv"
	"strings"
)

// formulaFile lists the formulas of the built-in update rules, which `go generate ./optim` takes from their equations.
//
//go:embed formulas.txt
var formulaFile string

// A formula is one line of that file: a name, and then steps as package formula spells them.
type formula struct {
	name, listing        string
	steps                []step
	arrays, coefficients int
}

type step struct {
	op   string
	args []int
}

func readFormulas() []formula {
	var formulas []formula
	for line := range strings.Lines(formulaFile) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		name, listing, _ := strings.Cut(strings.TrimSpace(line), ": ")
		f := formula{name: name, listing: listing}
		for text := range strings.SplitSeq(listing, "; ") {
			f.add(parseStep(text))
		}
		formulas = append(formulas, f)
	}
	return formulas
}

func parseStep(text string) step {
	words := strings.Fields(text)
	s := step{op: words[0]}
	for _, word := range words[1:] {
		arg, err := strconv.Atoi(word)
		if err != nil {
			log.Fatalf("formulas.txt: %v", err)
		}
		s.args = append(s.args, arg)
	}
	return s
}

func (f *formula) add(s step) {
	f.steps = append(f.steps, s)
	switch s.op {
	case "load", "store":
		f.arrays = max(f.arrays, s.args[0]+1)
	case "lanes":
		f.coefficients = max(f.coefficients, s.args[0]+1)
	}
}

// numbered returns the format with each number below n.
func numbered(format string, n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return texts
}

// fusedKernels returns a kernel for each formula.
func fusedKernels() []kernel {
	var fused []kernel
	for _, f := range readFormulas() {
		arrays := numbered("array%d", f.arrays)
		coefficients := numbered("coefficient%d", f.coefficients)
		fused = append(fused, kernel{
			name:     f.name,
			operands: strings.Join(arrays, " ") + " array; " + strings.Join(coefficients, " ") + " lanes",
			doc:      "is a formula of an update rule.",
			body:     func(b *body) { b.follow(f.steps, arrays, coefficients) },
		})
	}
	return fused
}

func (b *body) follow(steps []step, arrays, coefficients []string) {
	results := make([]*node, len(steps))
	for i, s := range steps {
		switch s.op {
		case "load":
			results[i] = b.load(arrays[s.args[0]])
		case "lanes":
			results[i] = b.load(coefficients[s.args[0]])
		case "store":
			b.store(arrays[s.args[0]], results[s.args[1]])
		default:
			var args []*node
			for _, arg := range s.args {
				args = append(args, results[arg])
			}
			results[i] = b.apply(s.op, args)
		}
	}
}

var formulaOperations = map[string]operation{
	"add": opAdd, "sub": opSub, "mul": opMul, "div": opDiv, "muladd": opFMA, "max": opMax, "sqrt": opSqrt,
}

func (b *body) apply(name string, args []*node) *node {
	switch name {
	case "abs":
		return b.abs(args[0])
	case "sign":
		return b.sign(args[0])
	}
	op, ok := formulaOperations[name]
	if !ok {
		log.Fatalf("formulas.txt: unknown operation %q", name)
	}
	return b.do(op, args...)
}

// fusedSource returns the function that finds a formula's kernel.
func fusedSource() string {
	var out strings.Builder
	out.WriteString("package vec\n\n// Fused returns the kernel for a formula's listing, or nil if there is none.\n")
	out.WriteString("func Fused(listing string) func(arrays, coefficients [][]float32) {\nswitch listing {\n")
	for _, f := range readFormulas() {
		args := append(numbered("a[%d]", f.arrays), numbered("c[%d]", f.coefficients)...)
		fmt.Fprintf(&out, "case %q:\n", f.listing)
		fmt.Fprintf(&out, "return func(a, c [][]float32) { %s(%s) }\n", f.name, strings.Join(args, ", "))
	}
	out.WriteString("}\nreturn nil\n}\n")
	return out.String()
}
