//go:build unix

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
	"transposeAVX2": TestTransposeMatchesPortable,
	"gatherAVX2":    TestGatherMatchesPortable,
	"spreadAVX2":    TestSpreadMatchesPortable,
	"prefetch":      TestPrefetchChangesNothing,
	"swapMXCSR":     TestWithoutDenormalsFlushesAndRestores,
}

func TestEveryAssemblyFunctionIsTested(t *testing.T) {
	tested := map[string]bool{}
	for _, k := range elementwiseKernels {
		tested[k.name+"AVX2"] = true
		tested[k.name+"AVX512"] = true
	}
	for _, kernels := range slices.Concat(sharedKernels[:], laneWiseKernels[:]) {
		for _, kernel := range kernels {
			qualified := runtime.FuncForPC(reflect.ValueOf(kernel).Pointer()).Name()
			tested[path.Ext(qualified)[1:]] = true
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

func assemblyFunctions(t *testing.T) []string {
	files, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	header := regexp.MustCompile(`(?m)^TEXT ·(\w+)`)
	var names []string
	for _, file := range files {
		if path.Ext(file.Name()) != ".s" {
			continue
		}
		source, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range header.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}

func TestPanelKernelsMatchPortable(t *testing.T) {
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

// comparePanel compares all three slices whole, so the gaps in c must stay as they were.
func comparePanel(g *guard, p panel, add bool) {
	// The portable kernel has one narrow register to a tile, so it takes a wide register in parts.
	portable := p
	portable.c = slices.Clone(p.c)
	portable.groups = p.groups * p.columns
	for lane := 0; lane < Width(); lane += portableWidth {
		part := portable.advanced(0, lane, lane)
		if p.laneWise {
			part.a = p.a[lane:]
		}
		part.multiplyPortable(add)
	}
	name := fmt.Sprintf("%d×%d×%d, laneWise %v, add %v", p.rows, p.depth, p.columns, p.laneWise, add)
	g.check(name, func() (got, want []float32) {
		result := p
		result.a = guarded(g, p.a)
		result.b = guarded(g, p.b)
		result.c = guarded(g, p.c)
		result.checkBounds(Width())
		result.multiply(add)
		return slices.Concat(result.c, result.a, result.b), slices.Concat(portable.c, p.a, p.b)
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
