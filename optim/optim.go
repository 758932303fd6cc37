// Package optim holds first-order update rules and learning-rate schedules for float32 weights.
//
// New makes an optimizer for one model. NewLanes makes one for many models at once, each with its own
// hyperparameters, whose weights are interleaved. NewNetwork also knows the models' layers, which muon needs.
// All accept a [Rule] of your own beside the built-in ones.
package optim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/maths/formula"
	"github.com/sweep/sweep/internal/maths/vec"
)

// The built-in rules' equations each get a kernel, which takes one pass over the weights.
//go:generate go test -run TestEveryBuiltInRuleIsFused -update
//go:generate go generate ../internal/maths/vec

// A rule may make several passes over the weights, so it gets them in chunks that stay in the first-level cache.
const (
	chunkFloats  = 4096
	minChunkRows = 12 // weights of each lane
)

func chunkSize(lanes int) int { return max(chunkFloats/lanes, minChunkRows) * lanes }

// Length says how long training lasts. Only schedules other than constant need it, and a warm-up that is a share.
type Length struct {
	Epochs, StepsPerEpoch int
	// Steps, unless it is 0, is the number of updates in all, for a training that ends within its last epoch.
	Steps int
}

func (l Length) steps() int { return cmp.Or(l.Steps, l.Epochs*l.StepsPerEpoch) }

// An Optimizer updates weights step by step, and keeps the state that its rule needs.
// Make one with New, NewLanes or NewNetwork.
type Optimizer struct {
	size      int
	layers    []Layer
	chunkSize int
	steps     int // made so far

	update     Update
	formulas   []formula.Formula        // of the rule's equations
	beforeStep []func(t int)            // bring the coefficients up to date for update t
	descent    Coefficient              // minus the scheduled rate
	decay      Coefficient              // nil if no weight decay is added to the gradient
	clip       func(gradient []float32) // nil if no gradient is clipped

	state          [][]float32
	startAsWeights [][]float32 // the part of the state that the first step copies from the weights
	average        []float32   // the part that holds the result of training; nil if the weights do
	scalars        []Coefficient
}

// Step updates the weights w, given the mean gradient g, which it may overwrite.
// It panics unless both have the size that the optimizer was made for.
func (o *Optimizer) Step(w, g []float32) {
	if o == nil || o.update == nil {
		panic(errors.New("optim: an Optimizer must come from New, NewLanes or NewNetwork"))
	}
	if len(w) != o.size || len(g) != o.size {
		panic(fmt.Errorf("optim: an optimizer of size %d got %d weights and %d gradients", o.size, len(w), len(g)))
	}
	if o.steps == 0 {
		for _, state := range o.startAsWeights {
			copy(state, w)
		}
	}
	if o.clip != nil {
		o.clip(g)
	}
	o.Skip(1)
	for from := 0; from < o.size; from += o.chunkSize {
		to := min(from+o.chunkSize, o.size)
		if o.decay != nil {
			vec.Decay(g[from:to], o.decay, w[from:to])
		}
		o.update(Chunk{Weights: w[from:to], Gradient: g[from:to], offset: from})
	}
}

// Skip counts n updates as made. With State and Scalars, it resumes training from a checkpoint.
func (o *Optimizer) Skip(n int) {
	for range n {
		o.steps++
		for _, refresh := range o.beforeStep {
			refresh(o.steps)
		}
	}
}

// Rate returns the learning rate that the last step had in a lane, after warm-up and the schedule.
func (o *Optimizer) Rate(lane int) float32 { return -o.descent[lane] }

// State returns the rule's arrays, each laid out like the weights.
func (o *Optimizer) State() [][]float32 { return o.state }

// Scalars returns the rest of the rule's state, which has one number for each lane.
// With a single config, all the numbers of each are the same.
func (o *Optimizer) Scalars() []Coefficient { return o.scalars }

// Average returns the weights to validate and to keep, if those are not the ones that Step is given: schedule-free
// has them among its State, from the first step on. For other rules it returns nil.
func (o *Optimizer) Average() []float32 { return o.average }

// Size returns the number of weights in all lanes, with any padding.
func (o *Optimizer) Size() int { return o.size }

// Layers says where each weight lies.
func (o *Optimizer) Layers() []Layer { return slices.Clone(o.layers) }
