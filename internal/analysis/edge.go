package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// nearby is the share of a continuous range that counts as its edge, or as next to the winner.
const nearby = 0.07

// A slice is one numeric parameter among the configs of the winner's optimizer.
type slice struct {
	*Block
	param      *Param
	members    []int
	winner     float64
	values     []float64  // tried, sorted
	axis       sweep.Axis // from the sweep file, if it still holds the winner
	scale      sweep.Scale
	continuous bool
	limits     param.Interval
}

func (b *Block) rangeAdvice() (advice []string) {
	optimizer := b.find("optimizer")
	members, axes := b.GroupBy(nil)[0].Members, b.winnerAxes()
	if optimizer.Of(0) != nil {
		members = b.GroupBy(optimizer)[0].Members
	}
	for _, p := range b.Varying() {
		winner, ok := p.Of(0).(float64)
		if !ok || p.Name == "epochs" || p.Name == "seed" || p.Name == "x0" || p.Name == "y0" {
			continue
		}
		s := &slice{Block: b, param: p, members: members, winner: winner, scale: p.Scale, limits: b.def(p.Name, optimizer.Of(0)).Numbers}
		if i := slices.IndexFunc(axes, func(a sweep.Axis) bool { return a.Name == p.Name }); i >= 0 {
			s.axis = axes[i]
		}
		if s.survey(); len(s.values) > 1 {
			advice = append(advice, s.edge(-1), s.edge(1), s.cliff(-1), s.cliff(1))
		}
	}
	return advice
}

func (b *Block) winnerAxes() []sweep.Axis {
	spec := specOf(b.Configs[0].Problem)
	if spec == nil {
		return nil
	}
	problems, _ := spec.Problems(spec.Label())
	if b.builtIn() {
		problems, _ = train.Spaces(spec)
	}
	for _, problem := range problems {
		if problem.Task == b.Task {
			return problem.Space.Axes(param.FromJSON(b.Configs[0].Params))
		}
	}
	return nil
}

func (s *slice) survey() {
	tried := make([]bool, len(s.param.Levels))
	for _, i := range s.members {
		if level := s.param.level[i]; level >= 0 {
			tried[level] = true
		}
	}
	for level, value := range s.param.Levels {
		if x, ok := value.(float64); ok && tried[level] {
			s.values = append(s.values, x)
		} else if tried[level] && value == "full" {
			s.limits.Max = s.winner // no batch is larger
		}
	}
	r := s.axis.Range
	if s.continuous = len(s.values) > 20; r != nil {
		s.continuous = r.Count == 0 && r.Step == 0 && (!r.Whole || r.Max-r.Min > 20)
		if low, high := r.Scale.Forward(s.values[0]), r.Scale.Forward(s.values[len(s.values)-1]); !math.IsNaN(high-low) && !math.IsInf(high-low, 0) {
			s.scale = r.Scale
		}
	}
	if !s.builtIn() {
		s.guessLimits()
	}
}

// guessLimits takes a program's parameter to stop at 0, or at 1 if it counts something or looks like a share.
func (s *slice) guessLimits() {
	low, high := s.values[0], s.values[len(s.values)-1]
	s.limits.Whole = !slices.ContainsFunc(s.values, func(x float64) bool { return x != math.Trunc(x) })
	switch {
	case s.limits.Whole && low >= 1:
		s.limits.Min = 1
	case low >= 0:
		s.limits.Min = 0
	}
	if low >= 0 && high <= 1 && s.scale != sweep.Log && s.param != s.rate() {
		s.limits.Max, s.limits.OpenMax = 1, high < 1
	}
}

// ends returns the lowest and highest value that was tried, or that the file still has in store.
func (s *slice) ends() (low, high float64) {
	low, high = s.values[0], s.values[len(s.values)-1]
	if r := s.axis.Range; r != nil {
		return min(low, r.Min), max(high, r.Max)
	}
	for _, value := range s.axis.Values {
		if x, ok := value.(float64); ok {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// near reports whether two values lie within a small share of the range.
func (s *slice) near(x, y float64) bool {
	low, high := s.ends()
	return math.Abs(s.scale.Forward(x)-s.scale.Forward(y)) <= nearby*(s.scale.Forward(high)-s.scale.Forward(low))
}

// edge advises a wider range if the winner is at its end on one side: -1 is below, 1 above.
func (s *slice) edge(side float64) string {
	low, high := s.ends()
	end, limit, word := high, s.limits.Max, "upper"
	if side < 0 {
		end, limit, word = low, s.limits.Min, "lower"
	}
	atEnd := func(x float64) bool { return x == end || s.continuous && s.near(x, end) }
	if !atEnd(s.winner) || side*(limit-end) <= 0 || len(s.values) < 3 && s.axis.Range == nil {
		return ""
	}
	for _, i := range s.members {
		if x, ok := s.param.Of(i).(float64); ok && s.Configs[i].Value == s.Configs[0].Value && !atEnd(x) {
			return "" // the parameter makes no difference there
		}
	}
	change := pick.If(s.Configs[0].Problem.Method == "bayes", "Raise trials and widen it", "Widen it")
	return fmt.Sprintf("The winner's %s, %s, is at the %s edge of what was tried. %s: %[1]s = %[5]s",
		s.param.Name, Short(s.winner), word, change, s.wider(side, end, limit))
}

// wider writes the axis extended on one side. It keeps a grid's spacing, so finished runs are used again.
func (s *slice) wider(side, end, limit float64) string {
	r := s.axis.Range
	beyond := func(scale sweep.Scale, distance float64, digits int) float64 {
		x := scalar.Round(scale.Back(scale.Forward(end)+side*distance), digits)
		if s.limits.Whole || r != nil && r.Whole {
			x = side * math.Ceil(side*x)
		}
		if s.limits.Has(x) {
			return x
		}
		if s.limits.Has(limit) {
			return limit
		}
		return scalar.Round(end+0.9*(limit-end), 12)
	}
	if r == nil {
		inner := s.values[max(1, int(side)*(len(s.values)-2))]
		scale, distance := s.scale, math.Abs(s.scale.Forward(end)-s.scale.Forward(inner))
		if end > 0 && inner > 0 && scale == sweep.Linear && s.limits.Max > 1 && max(end/inner, inner/end) >= 2 {
			scale, distance = sweep.Log, math.Abs(math.Log(end/inner))
		}
		next := beyond(scale, distance, 6)
		if len(s.values) > 20 {
			return rangeText(sweep.Range{Min: min(s.values[0], next), Max: max(s.values[len(s.values)-1], next), Scale: s.scale})
		}
		var texts []string
		for _, x := range slices.Sorted(slices.Values(append(slices.Clone(s.values), next))) {
			texts = append(texts, scalar.Literal(x))
		}
		if slices.Contains(s.axis.Values, "full") {
			texts = append(texts, `"full"`)
		}
		return "[" + strings.Join(texts, ", ") + "]"
	}
	wide, span := *r, r.Scale.Forward(r.Max)-r.Scale.Forward(r.Min)
	step, steps, digits := max(span/4, math.Ln2*float64(min(r.Scale, 1))), 1.0, 2
	if r.Count > 1 || r.Step > 0 {
		if step, digits = r.Step, 12; r.Count > 1 {
			step = span / (r.Count - 1)
		}
		steps = math.Ceil(span/step/4 - 1e-9)
	} else if r.Scale == sweep.LogOfRest {
		digits = 6
	}
	next := beyond(r.Scale, step*steps, digits)
	if wide.Min, wide.Max = min(r.Min, next), max(r.Max, next); r.Count > 0 {
		wide.Count += steps
	}
	return rangeText(wide)
}

func rangeText(r sweep.Range) string {
	text := fmt.Sprintf("{ min = %s, max = %s", scalar.Literal(r.Min), scalar.Literal(r.Max))
	text += map[sweep.Scale]string{sweep.Log: ", log = true", sweep.LogOfRest: `, log = "1-x"`}[r.Scale]
	if r.Whole {
		text += ", int = true"
	}
	if r.Count > 0 {
		text += ", count = " + scalar.Literal(r.Count)
	}
	if r.Step > 0 {
		text += ", step = " + scalar.Literal(r.Step)
	}
	return text + " }"
}

// cliff warns if the values just beside the winner diverge. In a grid its exact neighbour tells.
// Otherwise most configs just beyond it must have diverged, and few at its own value.
func (s *slice) cliff(side float64) string {
	at, _ := slices.BinarySearch(s.values, s.winner)
	if at += int(side); at < 0 || at == len(s.values) {
		return ""
	}
	type tally struct{ configs, diverged int }
	var own, beyond, neighbours tally
	nearest, others := math.NaN(), slices.DeleteFunc(s.Varying(), func(p *Param) bool { return p == s.param })
	for _, i := range s.members {
		x, ok := s.param.Of(i).(float64)
		diverged := min(s.Configs[i].Diverged, 1)
		switch isNear := ok && s.continuous && s.near(x, s.winner); {
		case ok && x == s.values[at] && !s.continuous || isNear && side*(x-s.winner) > 0:
			beyond = tally{beyond.configs + 1, beyond.diverged + diverged}
			if !slices.ContainsFunc(others, func(p *Param) bool { return p.level[i] != p.level[0] }) {
				neighbours = tally{neighbours.configs + 1, neighbours.diverged + diverged}
			}
			if diverged > 0 && !(math.Abs(nearest-s.winner) < math.Abs(x-s.winner)) {
				nearest = x
			}
		case ok && x == s.winner || isNear:
			own = tally{own.configs + 1, own.diverged + diverged}
		}
	}
	if neighbours.diverged == 0 && (neighbours.configs > 0 || 2*beyond.diverged <= beyond.configs || 4*own.diverged > own.configs) {
		return ""
	}
	return fmt.Sprintf("The winner's %s, %s, is next to %s, which diverges. Leave a margin by going %s, or try more values between the two.",
		s.param.Name, Short(s.winner), Short(nearest), pick.If(side > 0, "lower", "higher"))
}
