package wandbfile

import (
	"slices"

	"github.com/sweep/sweep/internal/support/lists"
)

// A parameter has values, a distribution, or other parameters nested in it.
type parameter struct {
	*node
	name   string // with dots, if it is nested
	nested []*parameter
	listed []*node // its values, if the file lists them
	axis   string  // as TOML
	size   float64 // the number of its values in a grid
}

func (t *translator) readParameters(table *node, prefix string) []*parameter {
	if !table.isTable() || len(table.children) == 0 {
		table.failf("parameters must name at least one, each with value, values, or min and max")
		return nil
	}
	var all []*parameter
	for _, child := range table.children {
		p := &parameter{node: child, name: prefix + child.key}
		t.readParameter(p)
		all = append(all, p)
	}
	return all
}

func (t *translator) readParameter(p *parameter) {
	switch {
	case !p.isTable():
		p.failf("%s needs value, values, or min and max", p.name)
	case p.has("parameters"):
		p.allow("parameters")
		p.nested = t.readParameters(p.get("parameters"), p.name+".")
	case p.find("value") != nil:
		p.allow("value", "distribution")
		p.checkDistribution("constant", "categorical")
		p.setConstant(p.get("value"))
	case p.has("values"):
		p.allow("values", "distribution", "probabilities")
		p.checkDistribution("categorical", "categorical_w_probabilities", "constant")
		p.checkProbabilities()
		if values := p.get("values"); !values.isList() || len(values.children) == 0 {
			values.failf("the values of %s must be a list of at least one", p.name)
		}
		p.setListed(p.get("values").children)
	default:
		t.readDistribution(p)
	}
}

func (p *parameter) checkDistribution(allowed ...string) {
	if name := p.get("distribution"); !name.isNull() && !slices.Contains(allowed, name.text()) {
		name.failf("%s lists its values, so it cannot have the distribution %s", p.name, name.text())
	}
}

func (p *parameter) checkProbabilities() {
	var probabilities []float64
	for _, item := range p.get("probabilities").children {
		probabilities = append(probabilities, item.number())
	}
	if len(lists.Distinct(probabilities)) > 1 {
		p.refuse("probabilities", "each value of "+p.name+" is as likely as the others")
	}
}

// setConstant makes nested parameters of a table.
func (p *parameter) setConstant(value *node) {
	if !value.isTable() || len(value.children) == 0 {
		p.setListed([]*node{value})
		return
	}
	for _, child := range value.children {
		inner := &parameter{node: child, name: p.name + "." + child.key}
		inner.setConstant(child)
		p.nested = append(p.nested, inner)
	}
}

func (p *parameter) setListed(values []*node) {
	p.listed = values
	p.size = float64(len(values))
	p.axis = listLiteral(values, p.name)
}

// leaves returns the parameters that have values of their own.
func leaves(all []*parameter) []*parameter {
	var found []*parameter
	for _, p := range all {
		if p.nested == nil {
			found = append(found, p)
		}
		found = append(found, leaves(p.nested)...)
	}
	return found
}
