package optim

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/maths/formula"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A value is what an expression stands for. With neither fixed nor varying set, it differs from weight to weight.
type value struct {
	fixed   func(param.Values) float64 // if it depends on the config alone
	varying Coefficient                // if it also depends on the step

	step      int // of the formula
	isEmitted bool
}

func number(x float64) *value { return &value{fixed: func(param.Values) float64 { return x }} }

func (c *compiler) evaluate(expr ast.Expr) *value {
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return c.named(e.Name)
	case *ast.BasicLit:
		if x, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return number(x)
		}
	case *ast.CallExpr:
		if function, ok := e.Fun.(*ast.Ident); ok {
			return c.call(function.Name, e.Args)
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return c.negated(e.X)
		}
	case *ast.BinaryExpr:
		return c.binary(e)
	}
	c.fail("an expression may hold only names, numbers, functions and + - * /")
	return number(0)
}

func (c *compiler) binary(e *ast.BinaryExpr) *value {
	left := c.evaluate(e.X)
	switch e.Op {
	case token.ADD:
		return c.plus(left, e.Y)
	case token.SUB:
		return c.minus(left, e.Y)
	case token.MUL:
		return c.apply(formula.Mul, left, c.evaluate(e.Y))
	case token.QUO:
		return c.apply(formula.Div, left, c.evaluate(e.Y))
	default:
		c.fail("there is no operator %s, only + - * /", e.Op)
		return left
	}
}

// asProduct returns nil unless the expression is x*y.
func asProduct(expr ast.Expr) *ast.BinaryExpr {
	if e, ok := ast.Unparen(expr).(*ast.BinaryExpr); ok && e.Op == token.MUL {
		return e
	}
	return nil
}

func (c *compiler) plus(left *value, right ast.Expr) *value {
	if product := asProduct(right); product != nil {
		return c.apply(formula.MulAdd, c.evaluate(product.X), c.evaluate(product.Y), left)
	}
	return c.apply(formula.Add, left, c.evaluate(right))
}

func (c *compiler) minus(left *value, right ast.Expr) *value {
	if product := asProduct(right); product != nil {
		return c.apply(formula.MulAdd, c.negated(product.X), c.evaluate(product.Y), left)
	}
	return c.apply(formula.Sub, left, c.evaluate(right))
}

// negated moves the sign to a product's first factor. That is mostly lr, whose negative is at hand.
func (c *compiler) negated(expr ast.Expr) *value {
	if product := asProduct(expr); product != nil {
		return c.apply(formula.Mul, c.negated(product.X), c.evaluate(product.Y))
	}
	if name, ok := ast.Unparen(expr).(*ast.Ident); ok && name.Name == "lr" {
		return &value{varying: c.builder.descent}
	}
	return c.apply(formula.Mul, number(-1), c.evaluate(expr))
}

var unaryFunctions = map[string]formula.Op{"sqrt": formula.Sqrt, "abs": formula.Abs, "sign": formula.Sign}

func (c *compiler) call(function string, args []ast.Expr) *value {
	op, isUnary := unaryFunctions[function]
	switch {
	case isUnary && len(args) == 1:
		return c.apply(op, c.evaluate(args[0]))
	case function == "max" && len(args) == 2:
		return c.apply(formula.Max, c.evaluate(args[0]), c.evaluate(args[1]))
	case function == "root" && len(args) == 1:
		return c.root(args[0])
	case function == "unbias" && len(args) == 1:
		return c.unbias(args[0])
	}
	c.fail("the functions are sqrt(x), abs(x), sign(x), max(x, y), root(x) and unbias(beta), "+
		"and this %s is none", function)
	return number(0)
}

// root adds eps both inside and outside. In each lane one of the two is zero.
func (c *compiler) root(arg ast.Expr) *value {
	if !c.builder.hasNumber("eps") {
		c.fail("root needs the parameter eps")
	}
	eps := func(isInside bool) *value {
		return &value{fixed: func(config param.Values) float64 {
			if config.Bool(epsInsideParam.Name) != isInside {
				return 0
			}
			return config.Float("eps")
		}}
	}
	return c.apply(formula.Add, c.apply(formula.Sqrt, c.plus(eps(true), arg)), eps(false))
}

func (c *compiler) unbias(arg ast.Expr) *value {
	beta, ok := arg.(*ast.Ident)
	if !ok || !c.builder.hasNumber(beta.Name) {
		c.fail("unbias takes the name of a parameter")
		return number(0)
	}
	return &value{varying: c.builder.biasCorrection(beta.Name)}
}

func (c *compiler) named(name string) *value {
	if c.values[name] == nil {
		c.values[name] = c.firstValueOf(name)
	}
	return c.values[name]
}

func (c *compiler) firstValueOf(name string) *value {
	b := c.builder
	switch {
	case name == "lr":
		return &value{varying: b.Rate()}
	case c.terms[name] != nil:
		if len(c.terms[name]) != b.lanes {
			c.fail("the term %s must come from the Builder", name)
		}
		return &value{varying: c.terms[name]}
	case b.hasNumber(name):
		return &value{fixed: valueOf(name)}
	case name != "w" && name != "g" && b.arrays[name] == nil:
		b.namedState(name)
		c.newState = append(c.newState, name)
	}
	return c.emit(formula.Load, c.array(name))
}

// array returns the number that the formula has for an array.
func (c *compiler) array(name string) int {
	if !slices.Contains(c.arrays, name) {
		c.arrays = append(c.arrays, name)
	}
	return slices.Index(c.arrays, name)
}

// apply does an operation as seldom as its arguments allow: once, once a step, or for each weight.
func (c *compiler) apply(op formula.Op, args ...*value) *value {
	changes := func(v *value) bool { return v.fixed == nil }
	isPerWeight := func(v *value) bool { return v.fixed == nil && v.varying == nil }
	switch {
	case !slices.ContainsFunc(args, changes):
		return applyOnce(op, args)
	case !slices.ContainsFunc(args, isPerWeight):
		return c.applyEachStep(op, args)
	}
	steps := make([]int, len(args))
	for i, arg := range args {
		steps[i] = c.stepOf(arg)
	}
	return c.emit(op, steps...)
}

func applyOnce(op formula.Op, args []*value) *value {
	return &value{fixed: func(config param.Values) float64 {
		var numbers [formula.MaxArgs]float64
		for i, arg := range args {
			numbers[i] = arg.fixed(config)
		}
		return op.Of(numbers)
	}}
}

func (c *compiler) applyEachStep(op formula.Op, args []*value) *value {
	var coefficients [formula.MaxArgs][]float32
	for i, arg := range args {
		coefficients[i] = c.coefficientOf(arg)
	}
	result := vec.New(c.builder.lanes)
	c.builder.beforeStep(func(int) { op.Apply(result, &coefficients) })
	return &value{varying: result}
}

func (c *compiler) coefficientOf(v *value) Coefficient {
	if v.fixed != nil {
		return c.builder.Fixed(v.fixed)
	}
	return v.varying
}

// stepOf returns the step that holds a value. A coefficient gets one when a weight first needs it.
func (c *compiler) stepOf(v *value) int {
	if !v.isEmitted {
		v.step = c.emit(formula.Lanes, len(c.coefficients)).step
		v.isEmitted = true
		c.coefficients = append(c.coefficients, c.coefficientOf(v))
	}
	return v.step
}

func (c *compiler) emit(op formula.Op, args ...int) *value {
	c.formula = append(c.formula, formula.Step{Op: op, Args: args})
	return &value{step: len(c.formula) - 1, isEmitted: true}
}
