package train

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// A pack is a model and its optimizer, for runs that train together.
type pack struct {
	task      *loadedTask
	seed      int64
	configs   []param.Values // by lane
	split     *tasks.Split   // nil for a surface
	model     tasks.Model
	optimizer *optim.Optimizer
	epochs    int // of a whole run
	updates   int // of a whole run; 0 if it counts epochs
	epoch     int // the last one trained
}

// newPack takes configs that have the same groupKey.
func newPack(task *loadedTask, splits *splitCache, seed int64, configs []param.Values) *pack {
	p := &pack{task: task, seed: seed, configs: configs}
	if task.data != nil {
		p.split = splits.get(task.data, seed)
	}
	p.model = task.New(p.split, seed, configs)
	p.epochs = tasks.Epochs(configs[0], p.model.StepsPerEpoch())
	p.updates = configs[0].Int(tasks.Updates.Name)
	p.optimizer = p.newOptimizer()
	return p
}

func (p *pack) newOptimizer() *optim.Optimizer {
	length := optim.Length{Epochs: p.epochs, StepsPerEpoch: p.model.StepsPerEpoch(), Steps: p.updates}
	if p.task.Surface != nil {
		configs := p.configs
		if len(configs) == 1 { // a surface has lanes even for one run, and two configs say so
			configs = slices.Repeat(configs, 2)
		}
		return optim.NewLanes(configs, len(p.model.Weights()), length, p.task.rules...)
	}
	sizes := []int{len(p.split.Inputs)}
	for _, layer := range p.model.Layout() {
		sizes = append(sizes, layer.Cols)
	}
	optimizer, err := optim.NewNetwork(p.configs, sizes, length, p.task.rules...)
	if err != nil {
		panic(err) // the rules and the configs have been checked
	}
	return optimizer
}

// release leaves the pack's memory to later ones. Checkpoints and points are copies, and so outlast it.
func (p *pack) release() {
	vec.Release(p.optimizer.State()...)
	p.model.Release()
}

// trainEpoch returns the task's epochMetrics, each by lane. They are valid until the model's next use.
func (p *pack) trainEpoch(ctx context.Context) ([][]float64, error) {
	step := p.beginEpoch()
	return p.model.Train(ctx, p.epoch, step)
}

// replay trains a pack of one run up to an epoch, and returns each metric's values.
func (p *pack) replay(ctx context.Context, until int) (map[string][]float64, error) {
	curves := map[string][]float64{}
	for p.epoch < until {
		values, err := p.trainEpoch(ctx)
		if err != nil {
			return nil, err
		}
		for metric, name := range p.task.epochMetrics {
			curves[name] = append(curves[name], values[metric][0])
		}
	}
	if p.epoch != p.epochs {
		return curves, nil
	}
	values, err := p.model.Test(ctx)
	if err != nil {
		return nil, err
	}
	for metric, name := range p.task.testMetrics {
		curves[name] = []float64{values[metric][0]}
	}
	return curves, nil
}

// A checkpoint is one paused run. It has no padding or lanes, so the run can resume in any lane of any pack.
type checkpoint struct {
	epoch   int
	arrays  [][]float32 // as in stateArrays
	scalars []float32   // the optimizer's
}

// stateArrays returns the weights, and then the optimizer's arrays.
func (p *pack) stateArrays() [][]float32 {
	return append([][]float32{p.model.Weights()}, p.optimizer.State()...)
}

func (p *pack) save(lane int) *checkpoint {
	saved := &checkpoint{epoch: p.epoch}
	for _, array := range p.stateArrays() {
		saved.arrays = append(saved.arrays, p.model.Layout().Extract(array, lane))
	}
	for _, scalars := range p.optimizer.Scalars() {
		saved.scalars = append(saved.scalars, scalars[lane])
	}
	return saved
}

// restore puts a paused run in a lane. All the runs of a pack must have paused at the same epoch,
// and be restored in order.
func (p *pack) restore(lane int, saved *checkpoint) {
	skippedEpochs := saved.epoch - p.epoch // 0 once one lane is restored
	p.optimizer.Skip(skippedEpochs * p.model.StepsPerEpoch())
	p.epoch = saved.epoch
	for i, array := range p.stateArrays() {
		p.model.Layout().Insert(array, lane, saved.arrays[i])
	}
	for i, scalars := range p.optimizer.Scalars() {
		// Later lanes are restored later. Those that only pad a register get the last run's number.
		vec.Fill(scalars[lane:], saved.scalars[i])
	}
}
