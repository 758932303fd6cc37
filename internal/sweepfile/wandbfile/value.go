package wandbfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sweep/sweep/internal/support/scalar"
)

// text returns a single value as it is written, or "" for null.
func (n *node) text() string {
	if n.yaml.Kind != yaml.ScalarNode {
		n.failf("%s must be a single value", n.key)
	}
	if n.isNull() {
		return ""
	}
	return n.yaml.Value
}

func (n *node) isInteger() bool { return n.yaml.ShortTag() == "!!int" }

// number also reads one in quotes.
func (n *node) number() float64 {
	var x float64
	err := n.yaml.Decode(&x)
	if err != nil {
		x, err = strconv.ParseFloat(n.yaml.Value, 64)
	}
	if err != nil || n.isNull() || !scalar.Finite(x) {
		n.failf("%s must be a finite number", n.key)
		return 0
	}
	return x
}

func (n *node) numberOr(byDefault float64) float64 {
	if n.isNull() {
		return byDefault
	}
	return n.number()
}

// truths are those of YAML 1.1, which W&B reads. Our library reads YAML 1.2, where most of them are text.
var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func (n *node) truth() (value, isTruth bool) {
	value, isTruth = truths[strings.ToLower(n.yaml.Value)]
	return value, isTruth && (n.yaml.Style == 0 || n.yaml.ShortTag() == "!!bool")
}

func (n *node) isTruth() bool {
	_, isTruth := n.truth()
	return isTruth
}

// isPlain reports whether Python spells the value as any other language does.
func (n *node) isPlain() bool { return !n.isTruth() && !n.isNull() && !n.isList() }

// literal writes a parameter's value as TOML.
func (n *node) literal(parameter string) string {
	switch {
	case n.isTable():
		n.failf("%s has a table among its values, which is not supported; nest parameters instead", parameter)
	case n.isList():
		if slices.ContainsFunc(n.children, (*node).isNull) {
			n.failf("%s has null within a list, which is not supported", parameter)
		}
		return listLiteral(n.children, parameter)
	case n.isNull():
		return scalar.Literal(scalar.Null)
	case n.isTruth():
		value, _ := n.truth()
		return scalar.Literal(value)
	case n.isInteger():
		var whole int64
		if n.yaml.Decode(&whole) != nil {
			n.failf("%s has a value that is too large", parameter)
		}
		return scalar.Literal(whole)
	case n.yaml.ShortTag() == "!!float":
		return n.floatLiteral()
	case n.yaml.Value == scalar.Null:
		n.failf("%s has the text %q, which cannot be told from None", parameter, scalar.Null)
	}
	return scalar.Literal(n.yaml.Value)
}

// floatLiteral keeps the point of 1.0.
func (n *node) floatLiteral() string {
	x := n.number()
	literal := scalar.Literal(x)
	if x == math.Trunc(x) && strings.Contains(n.yaml.Value, ".") && !strings.Contains(literal, "e") {
		literal += ".0"
	}
	return literal
}

func listLiteral(items []*node, parameter string) string {
	literals := make([]string, len(items))
	for i, item := range items {
		literals[i] = item.literal(parameter)
	}
	return "[" + strings.Join(literals, ", ") + "]"
}
