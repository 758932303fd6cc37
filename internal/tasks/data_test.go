package tasks

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

func load(t *testing.T, task *Task, source *Source) *Data {
	t.Helper()
	data, err := task.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func loadSynthetic(t *testing.T, task *Task, settings param.Values) *Data {
	t.Helper()
	return load(t, task, &Source{Builtin: "synthetic", Settings: settings, Validation: Holdout{Share: 0.2}})
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// A database knows its runs' data by these, so a change would make it run everything again.
func TestFingerprintsOfTheRealDataSetsNeverChange(t *testing.T) {
	fingerprints := map[*Task]string{logistic: "6d52af093c05201b5e30a490", softmax: "5456ee84e3831d7aed489771"}
	for task, want := range fingerprints {
		data := load(t, task, &Source{Validation: Holdout{Share: 0.2}})
		if data.Fingerprint != want {
			t.Errorf("%s has the fingerprint %s, want %s", data.Name, data.Fingerprint, want)
		}
	}
}

func TestSyntheticDataHasItsCondition(t *testing.T) {
	const (
		rows     = 20_000
		features = 6
	)
	for _, want := range []float64{1, 100, 5000} {
		data := loadSynthetic(t, linear, param.Values{"rows": rows, "features": features, "condition": want})
		x := mat.NewDense(rows, features, nil)
		for row := range rows {
			for feature, value := range data.Table.Row(row) {
				x.Set(row, feature, float64(value))
			}
		}
		var correlation mat.SymDense
		stat.CorrelationMatrix(&correlation, x, nil)
		if got := mat.Cond(&correlation, 2); math.Abs(got/want-1) > 0.1 {
			t.Errorf("asked for %v, got %v", want, got)
		}
	}
}

func TestSplitsAreByClassAndSeedAndSpareTheTestRows(t *testing.T) {
	data := load(t, logistic, &Source{Validation: Holdout{Share: 0.2}, Test: Holdout{Share: 0.1}})
	splits := []*Split{data.Split(0), data.Split(1)}
	if slices.Equal(splits[0].validation, splits[1].validation) {
		t.Error("two seeds drew the same validation rows")
	}
	for _, split := range splits {
		rows := slices.Concat(split.train, split.validation, data.test)
		distinct := slices.Compact(slices.Sorted(slices.Values(rows)))
		if len(rows) != 569 || len(distinct) != 569 {
			t.Errorf("%d rows, of which %d are distinct; want 569", len(rows), len(distinct))
		}
		malignant := 0
		for _, row := range split.validation {
			malignant += data.classOf(row)
		}
		if len(split.validation) != 113 || malignant != 42 {
			t.Errorf("%d rows to validate, of which %d are malignant", len(split.validation), malignant)
		}
	}
}

func TestRowsPreparedOnDemandEqualThoseKeptReady(t *testing.T) {
	const batchRows = 7
	for _, cells := range [][]string{{"1", "", "4"}, {"red", "", "green", "blue"}} {
		text := "a,b,y\n"
		for i := range 60 {
			text += fmt.Sprintf("%d,%s,%d\n", i*i%17, cells[i%len(cells)], i%7)
		}
		ready := load(t, linear, &Source{File: writeFile(t, text), Options: table.Options{Target: "y"}}).Split(0)
		onDemand := *ready
		onDemand.prepared = vec.Matrix{}

		want := vec.NewMatrix(batchRows, 1+len(ready.Inputs), 1)
		got := vec.NewMatrix(batchRows, 1+len(ready.Inputs), 1)
		labels := make([]float32, batchRows)
		for rows := range slices.Chunk(ready.train, batchRows) {
			ready.gather(want, labels, rows)
			onDemand.gather(got, labels, rows)
			if !slices.Equal(got.Data, want.Data) || slices.Min(want.Data) == 0 {
				t.Fatalf("%q, rows %v: %v, want %v", cells, rows, got.Data, want.Data)
			}
		}
	}
}
