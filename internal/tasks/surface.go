package tasks

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A Surface is a function of two weights, with its exact gradient.
type Surface struct {
	// At converts each product that it adds to float64, or Go would fuse the two on arm64, and round differently.
	At func(x, y float64) (f, dx, dy float64)
	// Minima are the lowest points, at which the function is 0.
	Minima [][2]float64
	// ShallowMinima and Saddles are the other points without a gradient that a picture marks.
	ShallowMinima, Saddles [][2]float64

	start [2]float64 // the defaults of x0 and y0
}

func (s *Surface) loss(x, y float64) float64 {
	f, _, _ := s.At(x, y)
	return f
}

// Noise is a parameter of surfaces. Only a sweep that names it has it in its configs, and has seeds.
var Noise = param.Def{
	Name:    "noise",
	Help:    "standard deviation of the Gaussian noise on each part of a surface's gradient",
	Default: 0.0,
	Numbers: param.Interval{Max: 1e6},
}

// noiseStream, plus the epoch, lies above every stream for the order of rows.
const noiseStream = 1 << 32

func surfaceTask(name, formula string, surface Surface) *Task {
	return &Task{
		Name:    name,
		Help:    "the surface " + formula,
		Surface: &surface,
		Params: []param.Def{
			epochsParam,
			{Name: "x0", Help: "starting x", Default: surface.start[0], Numbers: param.Any},
			{Name: "y0", Help: "starting y", Default: surface.start[1], Numbers: param.Any},
		},
	}
}

// A surfaceModel is the Model of a surface. Its weights are every lane's x, then every lane's y.
type surfaceModel struct {
	surface  *Surface
	configs  []param.Values
	seed     int64
	noise    []float64 // by lane
	lanes    int
	layout   Layout
	weights  []float32
	gradient []float32
	metrics  [][]float64 // loss, x and y, each by lane
}

func newSurfaceModel(surface *Surface, seed int64, configs []param.Values) *surfaceModel {
	lanes := vec.Lanes(len(configs))
	m := &surfaceModel{
		surface:  surface,
		configs:  configs,
		seed:     seed,
		noise:    make([]float64, len(configs)),
		lanes:    lanes,
		layout:   Layout{vec.Shape(2, 1, lanes)},
		weights:  vec.New(2 * lanes),
		gradient: vec.New(2 * lanes),
		metrics:  [][]float64{make([]float64, lanes), make([]float64, lanes), make([]float64, lanes)},
	}
	for lane, config := range configs {
		m.weights[lane] = float32(config.Float("x0"))
		m.weights[lanes+lane] = float32(config.Float("y0"))
		m.noise[lane] = config.Float(Noise.Name)
	}
	return m
}

func (m *surfaceModel) Weights() []float32 { return m.weights }
func (m *surfaceModel) Layout() Layout     { return m.layout }
func (m *surfaceModel) StepsPerEpoch() int { return 1 }

func (m *surfaceModel) Release() { vec.Release(m.weights, m.gradient) }

func (m *surfaceModel) Test(context.Context) ([][]float64, error) { return nil, nil }

func (m *surfaceModel) TakeLoss() float64 { return m.surface.loss(m.position(0)) }

func (m *surfaceModel) position(lane int) (x, y float64) {
	return float64(m.weights[lane]), float64(m.weights[m.lanes+lane])
}

func (m *surfaceModel) Train(
	ctx context.Context, epoch int, step func(weights, gradient []float32),
) ([][]float64, error) {
	for lane := range m.configs {
		_, dx, dy := m.surface.At(m.position(lane))
		m.gradient[lane] = float32(dx)
		m.gradient[m.lanes+lane] = float32(dy)
	}
	if slices.Max(m.noise) > 0 {
		m.addNoise(epoch)
	}
	step(m.weights, m.gradient)
	for lane := range m.configs {
		x, y := m.position(lane)
		loss := float32(m.surface.loss(x, y)) // so that it overflows where a network's loss would
		m.metrics[0][lane] = float64(loss)
		m.metrics[1][lane] = x
		m.metrics[2][lane] = y
	}
	return m.metrics, ctx.Err()
}

// addNoise draws from the seed and the epoch alone, so a run gets the same noise in any lane, and after a pause.
func (m *surfaceModel) addNoise(epoch int) {
	rng := newRandom(m.seed, noiseStream+uint64(epoch))
	alongX := rng.NormFloat64()
	alongY := rng.NormFloat64()
	for lane, noise := range m.noise {
		if noise > 0 { // adding 0 would change a gradient of −0
			m.gradient[lane] += float32(noise * alongX)
			m.gradient[m.lanes+lane] += float32(noise * alongY)
		}
	}
}

// Diverged takes the loss at the default start as the surface's scale: it is what no training at all achieves.
func (m *surfaceModel) Diverged(lane int, lastLoss float64) bool {
	config := m.configs[lane]
	startingLoss := m.surface.loss(config.Float("x0"), config.Float("y0"))
	highLoss := m.surface.loss(m.surface.start[0], m.surface.start[1])
	return lastLoss > highLoss && lastLoss > divergenceFactor*startingLoss
}
