package optim

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// muon (Jordan et al., 2024) steps each layer's matrix by its momentum, made nearly orthogonal.
// As in Optax, biases follow adam with Nesterov's look-ahead, at the same rate and without weight decay.
var muon = Rule{
	Name: "muon",
	Help: "steps each layer by its orthogonalized momentum",
	Params: []param.Def{
		rateParam(0.02), averageParam("beta", "a matrix's mean gradient", 0.95), beta1Param, beta2Param, epsParam(1e-8),
	},
	OwnDecay: true,
	Build:    buildMuon,
}

func buildMuon(b *Builder) Update {
	stepBiases := b.Equations(moments+`w -= lr * ((ofMean*m + ofGradient*g) / (sqrt(unbias(beta2)*s) + eps))`,
		lookAhead(b, "beta1"))
	u := b.namedScratch("u")
	v := b.namedScratch("v")
	findDirection := b.Equations(`
		m = beta*m + (1-beta)*g
		u = ofMean*m + ofGradient*g
	`, lookAhead(b, "beta"))

	var updates []Update
	for _, layer := range b.Layers() {
		updates = append(updates, b.inSpans(layer.biases(), stepBiases))
		if layer.Inputs > 0 {
			updates = append(updates, b.inSpans(layer.weights(), findDirection), muonDescent(b, layer, u, v))
		}
	}
	return func(c Chunk) {
		for _, update := range updates {
			update(c)
		}
	}
}

// lookAhead returns the weights of the mean gradient and of the gradient in a Nesterov step, free of bias.
func lookAhead(b *Builder, name string) Terms {
	ofMean := func(config param.Values) sequence {
		beta := config.Float(name)
		nextPower := powers(beta)
		return func(int) float64 { return beta / (1 - float64(beta*nextPower())) }
	}
	fresh := b.Fixed(func(config param.Values) float64 { return 1 - config.Float(name) })
	return Terms{"ofMean": b.fromSequence(ofMean, name), "ofGradient": b.product(fresh, b.biasCorrection(name))}
}

// muonDescent divides a layer's u by its norm, orthogonalizes that into v, and steps by it.
func muonDescent(b *Builder, layer Layer, u, v []float32) Update {
	norms := b.newNorm(v, []Layer{layer}, withoutBiases)
	eps := b.Param("eps")
	inverse := b.constant(0)
	normalize := b.inSpans(layer.weights(), func(c Chunk) { vec.Scale(c.Of(u), inverse) })
	orthogonalize := newtonSchulz(layer.matrix(v, withoutBiases), layer.matrix(u, withoutBiases))
	widening := math.Sqrt(max(1, float64(layer.Units)/float64(layer.Inputs)))
	descend := b.inSpans(layer.weights(), b.Equations(`w -= lr * (scale*v + weight_decay*w)`,
		Terms{"scale": b.constant(float32(widening / newtonSchulzScale))}))
	return func(c Chunk) {
		for lane, norm := range norms(u) {
			inverse[lane] = float32(newtonSchulzScale / (norm + float64(eps[lane])))
		}
		normalize(c)
		orthogonalize()
		descend(c)
	}
}
