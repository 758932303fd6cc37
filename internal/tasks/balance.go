package tasks

import "github.com/sweep/sweep/param"

// ClassWeight is a parameter of the tasks that predict classes. Only a sweep that names it has it in its configs,
// so that the others keep theirs.
var ClassWeight = param.Def{
	Name:    "class_weight",
	Help:    "how much each class's rows count in the gradient",
	Default: "none",
	Choices: []param.Choice{
		{Name: "none", Help: "every row counts the same"},
		{Name: "balanced", Help: "every class counts the same"},
	},
}

// OptionalParams returns the parameters that the task takes beside its Params.
func (t *Task) OptionalParams() []param.Def {
	if t.Surface != nil {
		return []param.Def{Updates, Noise}
	}
	if t.target == numericTarget {
		return append([]param.Def{Updates}, t.optional...)
	}
	return append([]param.Def{Updates, ClassWeight}, t.optional...)
}

// balancedWeights returns rows / (classes · rows of the class) for each class that the training rows have.
func (s *Split) balancedWeights() []float32 {
	counts := s.countClasses(s.train)
	present := 0
	for _, count := range counts {
		present += min(count, 1)
	}
	weights := make([]float32, len(counts))
	for class, count := range counts {
		weights[class] = float32(float64(len(s.train)) / float64(present*max(count, 1)))
	}
	return weights
}

// weighDerivatives multiplies what the loss left in the outputs by the weight of each row's class.
func (n *network) weighDerivatives(chunk []int32) {
	for i, row := range chunk {
		weight := n.classWeights[n.split.classOf(row)]
		for output := range n.outputs.Cols {
			derivatives := n.outputs.Data[output*n.outputs.ColStep+i*n.lanes:][:n.lanes]
			for lane := range derivatives {
				derivatives[lane] *= weight
			}
		}
	}
}
