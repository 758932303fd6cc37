package optim

import (
	"slices"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A Rule is one way to update weights.
type Rule struct {
	Name string // the value of the parameter "optimizer" that chooses it, in lower case
	Help string

	// Params declares the rule's hyperparameters. Every rule also has lr (0.01 by default) and
	// weight_decay (0); declare one of those only to give it another default or range.
	Params []param.Def

	// OwnDecay says that the rule applies weight_decay itself. Otherwise it gets a gradient that includes it.
	OwnDecay bool

	// Build asks for the state and the coefficients that the rule needs, and returns its update.
	// It is called once for each Optimizer, perhaps on several goroutines at once.
	Build func(*Builder) Update
}

// equations returns the Build of a rule that needs nothing else.
func equations(text string) func(*Builder) Update {
	return func(b *Builder) Update {
		if b.optimizer.decay == nil { // the equations make the only pass, so chunks would gain nothing
			b.optimizer.chunkSize = b.optimizer.size
		}
		return b.Equations(text, nil)
	}
}

// An Update changes a chunk of weights. Each step calls it once for every chunk.
//
// Neighbouring weights may belong to different configs, so it must treat each weight on its own: no sums or
// norms across a chunk, except by way of [Builder.Layers]. Whatever it remembers must be in arrays from
// [Builder.State], which a checkpoint saves.
type Update func(Chunk)

// A Chunk is a stretch of the weights, with their gradient.
type Chunk struct {
	Weights  []float32
	Gradient []float32 // the update may overwrite it

	offset int
}

// Of returns the part of an array from [Builder.State] that matches the chunk's weights.
func (c Chunk) Of(state []float32) []float32 { return state[c.offset : c.offset+len(c.Weights)] }

var builtInRules = withCommonParams(
	sgd, momentum, nag, adagrad, adadelta, rmsprop, adam, adamw, amsgrad, nadam, radam, lion,
	scheduleFree, prodigy, muon,
)

// Params declares every built-in rule and every schedule, with their parameters.
var Params = declarations(builtInRules)

// Declare returns Params with the extra rules among the choices of "optimizer", or says what is wrong with one.
func Declare(extra ...Rule) ([]param.Def, error) {
	rules, err := allRules(extra)
	if err != nil {
		return nil, err
	}
	for _, rule := range rules[len(builtInRules):] {
		if err := tryBuild(rule); err != nil {
			return nil, err
		}
	}
	return declarations(rules), nil
}

// tryBuild builds a rule with its defaults, so that a mistake in Build shows before any training starts.
func tryBuild(rule Rule) error {
	config, err := param.Resolve(declarations([]Rule{rule}), param.Values{"optimizer": rule.Name})
	if err != nil {
		return err
	}
	layers, size := networkLayers([]int{1, 1}, 1)
	_, err = build(rule, []param.Values{config}, size, layers, Length{})
	return err
}

// allRules returns the built-in rules and then the extra ones, checked and with their common parameters.
func allRules(extra []Rule) ([]Rule, error) {
	rules := slices.Clip(builtInRules)
	for _, rule := range extra {
		checked, err := checkRule(rule, rules)
		if err != nil {
			return nil, err
		}
		rules = append(rules, withCommonParams(checked)...)
	}
	return rules, nil
}

func findRule(rules []Rule, name string) (Rule, error) {
	for _, rule := range rules {
		if rule.Name == name {
			return rule, nil
		}
	}
	return Rule{}, words.Unknown("optimizer", name, declarations(rules)[0].Words())
}

func declarations(rules []Rule) []param.Def {
	optimizer := param.Def{Name: "optimizer", Help: "update rule", Default: "adam"}
	for _, rule := range rules {
		choice := param.Choice{Name: rule.Name, Help: rule.Help, Params: rule.Params}
		optimizer.Choices = append(optimizer.Choices, choice)
	}
	return append([]param.Def{optimizer}, scheduleParams...)
}

// withCommonParams adds lr and weight_decay to the rules that do not declare them.
func withCommonParams(rules ...Rule) []Rule {
	var complete []Rule
	for _, rule := range rules {
		if !declares(rule.Params, "lr") {
			rule.Params = slices.Concat([]param.Def{rateParam(defaultRate)}, rule.Params)
		}
		if !declares(rule.Params, "weight_decay") {
			rule.Params = slices.Concat(rule.Params, []param.Def{weightDecayParam})
		}
		complete = append(complete, rule)
	}
	return complete
}

func declares(defs []param.Def, name string) bool {
	return slices.ContainsFunc(defs, func(def param.Def) bool { return def.Name == name })
}
