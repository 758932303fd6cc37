package main

import (
	"fmt"
	"strings"
)

// A kernel is one element-wise pass.
type kernel struct {
	name     string
	operands string // groups of names, each followed by its kind: "dst x array; a lanes"
	doc      string // follows the name in the function's comment
	body     func(b *body)
}

type operandKind string

const (
	array  operandKind = "array"  // as long as the first operand
	lanes  operandKind = "lanes"  // a coefficient for each lane, repeated along the arrays
	scalar operandKind = "scalar" // one number for all elements
)

type operand struct {
	name string
	kind operandKind
}

func (k kernel) operandList() []operand {
	var list []operand
	for group := range strings.SplitSeq(k.operands, ";") {
		words := strings.Fields(group)
		last := len(words) - 1
		for _, name := range words[:last] {
			list = append(list, operand{name: name, kind: operandKind(words[last])})
		}
	}
	return list
}

// firstOf returns the name of the first operand of a kind, or "" if there is none.
func (k kernel) firstOf(kind operandKind) string {
	for _, o := range k.operandList() {
		if o.kind == kind {
			return o.name
		}
	}
	return ""
}

// joinOperands lists the operands, written with one format for slices and another for scalars.
func (k kernel) joinOperands(sliceFormat, scalarFormat string) string {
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

// nameFor returns the name of the unexported function that implements the kernel for a kernel set.
func (k kernel) nameFor(set string) string {
	return strings.ToLower(k.name[:1]) + k.name[1:] + set
}

// nodes returns the kernel's operations in order.
func (k kernel) nodes() []*node {
	var b body
	k.body(&b)
	return b.nodes
}
