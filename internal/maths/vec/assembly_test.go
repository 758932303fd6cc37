//go:build unix && (amd64 || arm64)

package vec

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"testing"
)

// otherKernels gives the test of each assembly function that no table lists.
var otherKernels = map[string]func(*testing.T){
	"transposeStrip":   TestTransposeMatchesPortable,
	"gatherLines":      TestGatherMatchesPortable,
	"spreadFloats":     TestSpreadMatchesPortable,
	"prefetchLines":    TestPrefetchChangesNothing,
	"swapFloatControl": TestWithoutDenormalsFlushesAndRestores,
}

func TestEveryAssemblyFunctionIsTested(t *testing.T) {
	tested := map[string]bool{}
	for _, k := range elementwiseKernels {
		for _, set := range map[string][]string{"amd64": {"AVX2", "AVX512"}, "arm64": {"NEON"}}[runtime.GOARCH] {
			tested[k.name+set] = true
		}
	}
	for _, kernels := range slices.Concat(sharedKernels[:], laneWiseKernels[:]) {
		for _, kernel := range kernels {
			tested[functionName(kernel)] = true
		}
	}
	for _, kernels := range slices.Concat(collectKernels[:], scatterKernels[:]) {
		for _, kernel := range kernels {
			tested[functionName(kernel)] = true
		}
	}
	for name := range otherKernels {
		tested[name] = true
	}
	names := assemblyFunctions(t)
	for _, name := range names {
		if !tested[name] {
			t.Errorf("%s needs a guarded test against its portable version; list it in otherKernels", name)
		}
	}
	if len(names) < len(tested) {
		t.Errorf("found only %d of the %d tested functions", len(names), len(tested))
	}
}

func functionName(function any) string {
	qualified := runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()
	return path.Ext(qualified)[1:]
}

func assemblyFunctions(t *testing.T) []string {
	source, err := os.ReadFile("kernels_" + runtime.GOARCH + ".s")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, match := range regexp.MustCompile(`(?m)^TEXT ·(\w+)`).FindAllSubmatch(source, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

func TestPanelKernelsMatchPlainSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	g := &guard{t: t}
	EachSet(func(set Set) {
		for laneWise, kernels := range map[bool][]panelKernel{false: sharedKernels[set], true: laneWiseKernels[set]} {
			for i := range kernels {
				for rows := 1; rows <= 2*tileRows+3; rows++ {
					for _, depth := range []int{1, 2, 7} {
						p := randomPanel(rng, panel{rows: rows, depth: depth, columns: i + 1, laneWise: laneWise})
						comparePanel(g, p, false)
						comparePanel(g, p, true)
					}
				}
			}
		}
	})
}

// randomPanel gives a panel steps with random gaps, and slices that are just long enough.
func randomPanel(rng *rand.Rand, p panel) panel {
	gap := func() int { return rng.IntN(4) }
	p.groups = 1 + rng.IntN(3)
	registers := p.groups * p.columns
	elementOfA := 1
	if p.laneWise {
		elementOfA = Width()
	}
	p.aStep = elementOfA + gap()
	p.aRow = p.depth*p.aStep + gap()
	p.bColumn = Width() + gap()
	p.bStep = registers*p.bColumn + gap()
	p.cColumn = Width() + gap()
	p.cRow = registers*p.cColumn + gap()
	p.a = quarters(rng, (p.rows-1)*p.aRow+(p.depth-1)*p.aStep+elementOfA)
	p.b = quarters(rng, (p.depth-1)*p.bStep+(registers-1)*p.bColumn+Width())
	p.c = quarters(rng, (p.rows-1)*p.cRow+(registers-1)*p.cColumn+Width())
	return p
}

// sumOneByOne returns what c should hold after the product.
func (p *panel) sumOneByOne(add bool) []float32 {
	c := slices.Clone(p.c)
	for row := range p.rows {
		for column := range p.groups * p.columns {
			sums := c[row*p.cRow+column*p.cColumn:][:Width()]
			if !add {
				clear(sums)
			}
			for step := range p.depth {
				a := p.a[row*p.aRow+step*p.aStep:]
				b := p.b[column*p.bColumn+step*p.bStep:]
				for lane := range sums {
					if p.laneWise {
						sums[lane] += a[lane] * b[lane]
					} else {
						sums[lane] += a[0] * b[lane]
					}
				}
			}
		}
	}
	return c
}

// comparePanel compares all three slices whole, so the gaps in c must stay as they were.
func comparePanel(g *guard, p panel, add bool) {
	sums := p.sumOneByOne(add)
	name := fmt.Sprintf("%d×%d×%d, laneWise %v, add %v", p.rows, p.depth, p.columns, p.laneWise, add)
	g.check(name, func() (got, want []float32) {
		result := p
		result.a = guarded(g, p.a)
		result.b = guarded(g, p.b)
		result.c = guarded(g, p.c)
		result.checkBounds(Width())
		result.multiply(add)
		return slices.Concat(result.c, result.a, result.b), slices.Concat(sums, p.a, p.b)
	}, 0)
}

func TestWithoutDenormalsFlushesAndRestores(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	small := []float32{1e-20}
	inside := []float32{1}
	after := []float32{0}
	WithoutDenormals(func() { Mul(inside, small, small) })
	Mul(after, small, small)
	if inside[0] != 0 || after[0] == 0 {
		t.Errorf("1e-20 squared is %v inside and %v afterwards", inside[0], after[0])
	}
}

func TestFlushingAtTheEdgeOfTheNormalNumbers(t *testing.T) {
	if inUse == Portable {
		t.Skip("this tests the assembly")
	}
	const smallest = 0x1p-126
	x := []float32{0x1p-63, 0x1p-63 * (1 + 0x1p-23), 0x1p-63}
	y := []float32{0x1p-63, 0x1p-63 * (1 - 0x1p-23), 0x1p-63 * (1 - 0x1p-23)}
	want := map[string][]float32{"amd64": {smallest, smallest, 0}, "arm64": {smallest, 0, 0}}[runtime.GOARCH]
	WithoutDenormals(func() { Mul(x, x, y) })
	if !slices.Equal(x, want) {
		t.Errorf("got %v, want %v", x, want)
	}
}
