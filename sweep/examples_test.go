package sweep_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
	"github.com/sweep/sweep/space"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// bestOf runs a sweep in a new database, and returns its best config.
func bestOf(spec *sweep.Spec, runner sweep.Runner, methods ...search.Method) store.Config {
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)
	ctx := context.Background()
	db, err := store.Open(ctx, filepath.Join(folder, "sweep.db"))
	check(err)
	defer db.Close()

	s, err := sweep.New(spec, runner, methods...)
	check(err)
	check(s.Start(ctx, db, sweep.Options{Workers: 2}))
	best, err := s.Best(ctx)
	check(err)
	return best
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// distance is the function of these examples. Its loss is lowest at x = 1.5.
func distance(_ context.Context, run *sweep.Attempt) error {
	run.Log(1, "loss", math.Abs(run.Params.Float("x")-1.5))
	return nil
}

func ExampleFunc() {
	spec := &sweep.Spec{Params: []space.Axis{space.List("x", 0, 1, 1.5, 2)}}
	best := bestOf(spec, sweep.Func(distance))
	fmt.Println(best.Params, best.Metric, best.Value)
	// Output: map[x:1.5] loss 0
}

func ExampleBuiltin() {
	spec := &sweep.Spec{
		Tasks: []string{"logistic"},
		Seeds: []int64{0, 1, 2},
		Params: []space.Axis{
			space.List("optimizer", "sgd"),
			space.Between("lr", space.Range{Min: 1e-4, Max: 0.1, Scale: space.Log, Count: 4}),
		},
	}
	best := bestOf(spec, sweep.Builtin{})
	fmt.Printf("lr %v: %s %.2f\n", best.Params["lr"], best.Metric, best.Value)
	// Output: lr 0.1: val_loss 0.08
}

// An update rule of one's own is compared with the built-in ones.
func ExampleBuiltin_rule() {
	signSGD := optim.Rule{Name: "sign", Build: func(b *optim.Builder) optim.Update {
		rate := b.Rate()
		return func(c optim.Chunk) {
			for i, gradient := range c.Gradient {
				c.Weights[i] -= rate.At(i) * float32(math.Copysign(1, float64(gradient)))
			}
		}
	}}
	spec := &sweep.Spec{
		Tasks:  []string{"logistic"},
		Params: []space.Axis{space.List("optimizer", "sgd", "sign"), space.List("lr", 0.0003, 0.001)},
	}
	best := bestOf(spec, sweep.Builtin{Rules: []optim.Rule{signSGD}})
	fmt.Println(best.Params["optimizer"], best.Params["lr"])
	// Output: sign 0.001
}

// diagonal is a search that walks along the diagonal of the space, in eighths.
type diagonal struct {
	branch *space.Branch
	asked  int
}

func (d *diagonal) Ask() param.Values {
	point := make([]float64, len(d.branch.Axes))
	for i := range point {
		point[i] = float64(d.asked) / 8
	}
	d.asked++
	return d.branch.FromUnit(point)
}

// A search method of one's own is named like a built-in one.
func ExampleNew_searchMethod() {
	method := search.Method{Name: "diagonal", New: func(s *space.Space, _ int64) search.Search {
		return &diagonal{branch: s.Branches[0]}
	}}
	spec := &sweep.Spec{
		Method: "diagonal",
		Trials: 9,
		Params: []space.Axis{space.Between("x", space.Range{Min: -2, Max: 2})},
	}
	fmt.Println(bestOf(spec, sweep.Func(distance), method).Params)
	// Output: map[x:1.5]
}
