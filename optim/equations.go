package optim

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/sweep/sweep/internal/maths/formula"
)

// Terms gives names to coefficients, for use in [Builder.Equations].
type Terms map[string]Coefficient

// Equations returns the update that applies some assignments to each weight, in order. They are written as in Go,
// one to a line, with = += -= *= /= and these parts:
//
//	w, g             the weight and its gradient
//	lr               the rate of this step, after warm-up and the schedule
//	a parameter      of the rule, by its name; likewise one of the terms
//	a new name       state that starts at 0 if it is read before it is set, and otherwise a passing value
//	numbers, + - * /, sqrt(x), abs(x), sign(x) and max(x, y)
//	root(x)          sqrt(x) + eps, or sqrt(x + eps) if the parameter eps_inside is true
//	unbias(beta)     1/(1 − beta^t) at step t, for a parameter beta
//
// What depends only on parameters and numbers is worked out once, in float64. In x + y*z and x - y*z, the vector
// kernels do not round the product.
func (b *Builder) Equations(text string, terms Terms) Update {
	const usualSteps = 32
	c := &compiler{builder: b, terms: terms, values: map[string]*value{}, formula: make(formula.Formula, 0, usualSteps)}
	if err := c.compile(text); err != nil {
		b.err = fmt.Errorf("the equations of rule %s: %w", b.rule.Name, err)
		return nil
	}
	b.optimizer.formulas = append(b.optimizer.formulas, c.formula)
	return c.update(c.formula.Fastest(b.lanes))
}

// A compiler turns equations into a formula. Whatever is the same for all of a run's weights becomes a coefficient.
type compiler struct {
	builder *Builder
	terms   Terms
	values  map[string]*value // what each name stands for at this point

	formula      formula.Formula
	arrays       []string // the names of the formula's arrays
	coefficients [][]float32
	newState     []string // the names that became state by being read
	err          error
}

func (c *compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *compiler) compile(text string) error {
	assignments, err := parseAssignments(text)
	if err != nil {
		return err
	}
	for i, a := range assignments {
		c.assign(a.name, c.evaluate(a.value))
		isKept := a.name == "w" || c.builder.arrays[a.name] != nil
		if isKept && !sets(assignments[i+1:], a.name) {
			c.emit(formula.Store, c.array(a.name), c.stepOf(c.values[a.name]))
		}
	}
	for _, name := range c.newState {
		if !sets(assignments, name) {
			c.fail("%s is never set, and is none of its numeric parameters or terms", name)
		}
	}
	if !slices.ContainsFunc(c.formula, func(step formula.Step) bool { return step.Op == formula.Store }) {
		c.fail("they change neither w nor any state")
	}
	return c.err
}

func (c *compiler) assign(name string, v *value) {
	if c.terms[name] != nil || c.builder.hasNumber(name) {
		c.fail("%s is given, and cannot be set", name)
	}
	c.values[name] = v
}

// An assignment is one equation, with x += y spelled out as x = x + y.
type assignment struct {
	name  string
	value ast.Expr
}

func sets(assignments []assignment, name string) bool {
	return slices.ContainsFunc(assignments, func(a assignment) bool { return a.name == name })
}

var compoundOperators = map[token.Token]token.Token{
	token.ADD_ASSIGN: token.ADD,
	token.SUB_ASSIGN: token.SUB,
	token.MUL_ASSIGN: token.MUL,
	token.QUO_ASSIGN: token.QUO,
}

var errNoAssignment = errors.New("each line must set one name, as in w -= lr*g")

func parseAssignments(text string) ([]assignment, error) {
	parsed, err := parser.ParseExpr("func() {" + text + "\n}")
	if err != nil {
		return nil, err
	}
	function, ok := parsed.(*ast.FuncLit)
	if !ok {
		return nil, errNoAssignment
	}
	var assignments []assignment
	for _, statement := range function.Body.List {
		a, err := parseAssignment(statement)
		if err != nil {
			return nil, err
		}
		assignments = append(assignments, a)
	}
	return assignments, nil
}

func parseAssignment(statement ast.Stmt) (assignment, error) {
	line, ok := statement.(*ast.AssignStmt)
	if !ok || len(line.Lhs) != 1 || len(line.Rhs) != 1 {
		return assignment{}, errNoAssignment
	}
	target, isName := line.Lhs[0].(*ast.Ident)
	operator, isCompound := compoundOperators[line.Tok]
	switch {
	case isName && isCompound:
		return assignment{name: target.Name, value: &ast.BinaryExpr{X: target, Op: operator, Y: line.Rhs[0]}}, nil
	case isName && line.Tok == token.ASSIGN:
		return assignment{name: target.Name, value: line.Rhs[0]}, nil
	}
	return assignment{}, errNoAssignment
}

// update returns the function that gives each chunk to a pass of the formula.
func (c *compiler) update(pass formula.Pass) Update {
	weights := slices.Index(c.arrays, "w")
	gradient := slices.Index(c.arrays, "g")
	coefficients := c.coefficients
	type keptArray struct {
		index int
		whole []float32
	}
	var kept []keptArray
	for i, name := range c.arrays {
		if i != weights && i != gradient {
			kept = append(kept, keptArray{index: i, whole: c.builder.arrays[name]})
		}
	}
	parts := make([][]float32, len(c.arrays))
	return func(chunk Chunk) {
		if weights >= 0 {
			parts[weights] = chunk.Weights
		}
		if gradient >= 0 {
			parts[gradient] = chunk.Gradient
		}
		for _, array := range kept {
			parts[array.index] = chunk.Of(array.whole)
		}
		pass(parts, coefficients)
	}
}
