package train

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
)

func loadSynthetic(t *testing.T, name string, settings param.Values) *loadedTask {
	t.Helper()
	task := tasks.Find(name)
	data, err := task.Load(&tasks.Source{Builtin: "synthetic", Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	return newLoadedTask(task, data)
}

// packsOf plans runs that have these keys, and returns each pack's indexes of keys.
func packsOf(task *loadedTask, keys []groupKey, workers int) [][]int {
	runs := make([]int, len(keys))
	for i := range runs {
		runs[i] = i
	}
	return planPacks(task, runs, func(run int) groupKey { return keys[run] }, workers)
}

func TestEveryRunIsInOnePackWithRunsOfItsOwnKey(t *testing.T) {
	task := loadSynthetic(t, "mlp", param.Values{"rows": 100})
	rapid.Check(t, func(t *rapid.T) {
		var keys []groupKey
		for range rapid.IntRange(1, 5).Draw(t, "groups") {
			shape := tasks.Shape{
				Batch:  rapid.IntRange(0, 100).Draw(t, "batch"),
				Hidden: rapid.IntRange(1, 200).Draw(t, "hidden"),
				Layers: rapid.IntRange(0, 2).Draw(t, "layers"),
			}
			key := groupKey{seed: rapid.Int64Range(0, 2).Draw(t, "seed"), shape: shape, epochs: 10}
			keys = append(keys, slices.Repeat([]groupKey{key}, rapid.IntRange(1, 600).Draw(t, "runs"))...)
		}

		timesPacked := make([]int, len(keys))
		for _, pack := range packsOf(task, keys, rapid.IntRange(1, 64).Draw(t, "workers")) {
			if len(pack) == 0 {
				t.Fatal("a pack is empty")
			}
			for _, run := range pack {
				timesPacked[run]++
				if keys[run] != keys[pack[0]] {
					t.Fatalf("%+v shares a pack with %+v", keys[run], keys[pack[0]])
				}
			}
		}
		for run, times := range timesPacked {
			if times != 1 {
				t.Fatalf("run %d is in %d packs", run, times)
			}
		}
	})
}

func TestALargeModelTrainsAloneOnlyIfItsUnitsFillRegisters(t *testing.T) {
	cases := []struct {
		task     string
		shape    tasks.Shape
		wantRuns int
	}{
		{task: "softmax", shape: tasks.Shape{Batch: 32}, wantRuns: 16},
		{task: "mlp", shape: tasks.Shape{Batch: 32, Hidden: 64, Layers: 1}, wantRuns: 1},
	}
	for _, c := range cases {
		task := loadSynthetic(t, c.task, param.Values{"rows": 20, "features": 10_000, "classes": 4})
		packs := packsOf(task, slices.Repeat([]groupKey{{shape: c.shape, epochs: 1}}, 16), 1)
		if len(packs[0]) != c.wantRuns {
			t.Errorf("%s: packs %v, want %d runs in each", c.task, packs, c.wantRuns)
		}
	}
}
