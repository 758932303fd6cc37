package wandbfile

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/space"
)

// A distribution is one of W&B's. With q_ before its name, its values are rounded to multiples of q.
type distribution struct {
	keys []string
	// ends turns min and max into the smallest and the largest value. It is nil where those do not bound them.
	ends  func(low, high float64) (float64, float64)
	scale space.Scale
	// quantiles is for a distribution that is no range.
	quantiles func(p *parameter) func(share float64) float64
}

func asGiven(low, high float64) (float64, float64)      { return low, high }
func exponentials(low, high float64) (float64, float64) { return math.Exp(low), math.Exp(high) }
func reciprocals(low, high float64) (float64, float64)  { return exponentials(-high, -low) }

var (
	boundKeys  = []string{"min", "max"}
	normalKeys = []string{"mu", "sigma"}

	distributions = map[string]distribution{
		"uniform":                {keys: boundKeys, ends: asGiven},
		"int_uniform":            {keys: boundKeys, ends: asGiven},
		"log_uniform":            {keys: boundKeys, ends: exponentials, scale: space.Log},
		"log_uniform_values":     {keys: boundKeys, ends: asGiven, scale: space.Log},
		"inv_log_uniform":        {keys: boundKeys, ends: reciprocals, scale: space.Log},
		"inv_log_uniform_values": {keys: boundKeys, ends: asGiven, scale: space.Log},
		"normal":                 {keys: normalKeys, quantiles: normal},
		"log_normal":             {keys: normalKeys, quantiles: logNormal},
		"beta":                   {keys: []string{"a", "b"}, quantiles: beta},
	}
)

func normal(p *parameter) func(float64) float64 {
	return distuv.Normal{Mu: p.get("mu").numberOr(0), Sigma: p.positive("sigma")}.Quantile
}

func logNormal(p *parameter) func(float64) float64 {
	return distuv.LogNormal{Mu: p.get("mu").numberOr(0), Sigma: p.positive("sigma")}.Quantile
}

func beta(p *parameter) func(float64) float64 {
	return distuv.Beta{Alpha: p.positive("a"), Beta: p.positive("b")}.Quantile
}

// positive reads a setting that is 1 by default.
func (p *parameter) positive(key string) float64 {
	x := p.get(key).numberOr(1)
	if x <= 0 {
		p.get(key).failf("%s of %s must be above 0", key, p.name)
		return 1
	}
	return x
}

func (p *parameter) distributionName() string {
	switch {
	case p.has("distribution"):
		return p.get("distribution").text()
	case !p.has("min") || !p.has("max"):
		p.failf("%s needs value, values, or min and max", p.name)
	case p.get("min").isInteger() && p.get("max").isInteger():
		return "int_uniform"
	}
	return "uniform"
}

func (t *translator) readDistribution(p *parameter) {
	name := p.distributionName()
	base, isRounded := strings.CutPrefix(name, "q_")
	d, isKnown := distributions[base]
	if !isKnown {
		known := slices.Sorted(maps.Keys(distributions))
		p.get("distribution").failf("%s has no values, and %w", p.name, words.Unknown("distribution", name, known))
		return
	}
	keys := append([]string{"distribution"}, d.keys...)
	q := 0.0
	if isRounded {
		keys = append(keys, "q")
		q = p.positive("q")
	}
	p.allow(keys...)
	switch {
	case t.isGrid && name != "int_uniform" && name != "q_uniform":
		p.failf("a grid cannot draw %s from the distribution %s; list its values", p.name, name)
	case d.ends == nil:
		t.setQuantiles(p, name, midpoints(d.quantiles(p)), q)
	default:
		r := space.Range{Scale: d.scale, Whole: base == "int_uniform"}
		low, high := d.ends(p.get("min").number(), p.get("max").number())
		r.Min = scalar.Round(low, digits)
		r.Max = scalar.Round(high, digits)
		t.setRange(p, name, r, q)
	}
}

// digits is what a sweep file's points are rounded to.
const digits = 12

func (t *translator) setRange(p *parameter, name string, r space.Range, q float64) {
	switch {
	case !scalar.Finite(r.Max) || r.Scale == space.Log && r.Min == 0 && p.get("min").number() != 0:
		p.failf("%s takes logarithms as min and max, and those of %s are too large; use %[1]s_values", name, p.name)
	case r.Min > r.Max || r.Scale == space.Log && r.Min <= 0: // the parser of sweep files says so
	case t.isGrid && q == 0:
		r.Step = 1
	case t.isGrid: // W&B starts at min, and stops short of max
		steps := max(1, math.Ceil(scalar.Round((r.Max-r.Min)/q, digits)))
		r.Max = scalar.Round(r.Min+(steps-1)*q, digits)
		r.Step = q
	case q == 0:
	case r.Scale == space.Linear:
		r = space.Range{Min: toMultiple(r.Min, q), Max: toMultiple(r.Max, q), Step: q}
	case q == 1 && toMultiple(r.Min, q) > 0:
		r = space.Range{Min: toMultiple(r.Min, q), Max: toMultiple(r.Max, q), Scale: space.Log, Whole: true}
	default:
		t.setQuantiles(p, name, logSpaced(r), q)
		return
	}
	axis := space.Between(p.name, r)
	p.axis = sweepfile.AxisText(axis)
	p.size = axis.Size()
}

// toMultiple leaves x as it is where q is 0.
func toMultiple(x, q float64) float64 {
	if q != 0 {
		x = math.RoundToEven(x/q) * q
	}
	return scalar.Round(x, digits) + 0 // adding 0 turns -0 into 0
}

// A spacing gives the i-th of n values that are equally likely, in rising order.
type spacing func(i, n float64) float64

func midpoints(quantile func(float64) float64) spacing {
	const shownDigits = 6
	return func(i, n float64) float64 { return scalar.Round(quantile((i+0.5)/n), shownDigits) }
}

func logSpaced(r space.Range) spacing {
	return func(i, n float64) float64 { return r.Min * math.Pow(r.Max/r.Min, i/max(1, n-1)) }
}

const maxQuantiles = 100

// setQuantiles stands in for a distribution that a sweep file lacks by a list, whose values are all equally likely.
// To keep the distribution's shape, it takes the most quantiles that all differ once they are rounded.
func (t *translator) setQuantiles(p *parameter, name string, at spacing, q float64) {
	var values []any
	for n := maxQuantiles; n > 0; n-- {
		values = nil
		for i := range n {
			values = append(values, toMultiple(at(float64(i), float64(n)), q))
		}
		values = slices.Compact(values)
		if len(values) == n {
			break
		}
	}
	if !scalar.Finite(values[len(values)-1].(float64)) {
		p.failf("the values of %s are too large", p.name)
	}
	p.axis = sweepfile.AxisText(space.List(p.name, values...))
	t.notef(p.node, "%s is drawn from %s of its distribution %s, from %s to %s", p.name,
		words.Count(len(values), "quantile"), name, scalar.Literal(values[0]), scalar.Literal(values[len(values)-1]))
}
