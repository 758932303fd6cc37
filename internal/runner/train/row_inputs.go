package train

import "slices"

// rowInputs holds a model's inputs for one row. It notes those that the row sets, so that a row's time goes by its
// columns, and not by all their categories.
type rowInputs struct {
	values  []float32
	unset   []float32 // each input's value where the row does not set it
	notZero []int     // the inputs for which that is not 0, as for a category that was standardized
	used    []int     // those, and the ones that the row has set
}

func newRowInputs(inputs []Input) *rowInputs {
	r := &rowInputs{unset: make([]float32, len(inputs))}
	for i := range inputs {
		r.unset[i] = inputs[i].scale(0)
		if r.unset[i] != 0 {
			r.notZero = append(r.notZero, i)
		}
	}
	r.values = slices.Clone(r.unset)
	return r
}

// reset begins a row.
func (r *rowInputs) reset() {
	for _, index := range r.used {
		r.values[index] = r.unset[index]
	}
	r.used = append(r.used[:0], r.notZero...)
}

func (r *rowInputs) set(index int, value float32) {
	r.values[index] = value
	if r.unset[index] == 0 {
		r.used = append(r.used, index)
	}
}

// inUse returns the inputs that may differ from 0, in the model's order, on which the rounding of a sum depends.
func (r *rowInputs) inUse() []int {
	slices.Sort(r.used)
	return r.used
}
