package train

import (
	"math"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// imprintsOf returns an imprint of each outside rule, by its name. A rule that draws its own random numbers has none.
func imprintsOf(rules []optim.Rule) (map[string]record.Imprint, error) {
	imprints := map[string]record.Imprint{}
	for _, rule := range rules {
		imprint, err := imprintOf(rule)
		if err != nil {
			return nil, err
		}
		again, err := imprintOf(rule)
		if err != nil {
			return nil, err
		}
		if imprint.Matches(again) {
			imprints[rule.Name] = imprint
		}
	}
	return imprints, nil
}

// imprintOf takes some steps on a small network's weights, with fixed gradients and the rule's default parameters.
func imprintOf(rule optim.Rule) (record.Imprint, error) {
	const steps = 20
	config, err := imprintConfig(rule)
	if err != nil {
		return nil, err
	}
	length := optim.Length{Epochs: 1, StepsPerEpoch: steps}
	optimizer, err := optim.NewNetwork([]param.Values{config}, []int{3, 2, 2}, length, rule)
	if err != nil {
		return nil, err
	}
	places := weightPlaces(optimizer.Layers())
	weights := make([]float32, optimizer.Size())
	gradient := make([]float32, optimizer.Size())
	start := func(i int) float32 { return float32(math.Cos(float64(i))) }
	for i, place := range places {
		weights[place] = start(i)
	}
	for step := range steps {
		for i, place := range places {
			gradient[place] = weights[place] + float32(math.Sin(float64(step*len(places)+i)))
		}
		optimizer.Step(weights, gradient)
	}
	var moves []float64
	for i, place := range places {
		moves = append(moves, float64(weights[place]-start(i)))
	}
	return record.NewImprint(moves), nil
}

// imprintConfig sets the numbers that are 0 by default to something else, since a 0 would hide a term of the rule.
func imprintConfig(rule optim.Rule) (param.Values, error) {
	defs, err := optim.Declare(rule)
	if err != nil {
		return nil, err
	}
	given := param.Values{"optimizer": rule.Name}
	for _, def := range rule.Params {
		const other = 0.125
		byDefault, _ := def.Parse(def.Default) // Declare has checked it
		if _, err := def.Parse(other); err == nil && byDefault == 0.0 {
			given[def.Name] = other
		}
	}
	return param.Resolve(defs, given)
}

// weightPlaces lists where the weights of one run lie. The padding between them depends on the processor.
func weightPlaces(layers []optim.Layer) []int {
	var places []int
	for _, layer := range layers {
		for unit := range layer.Units {
			places = append(places, layer.Bias(unit, 0))
			for input := range layer.Inputs {
				places = append(places, layer.Weight(input, unit, 0))
			}
		}
	}
	return places
}
