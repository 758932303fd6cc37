package figure

import (
	"errors"
	"image/gif"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
)

// sweptBlock runs a sweep file of one task.
func sweptBlock(t *testing.T, text string) (*database.Reader, *analysis.Block) {
	r := testkit.NewLab(t).Start(text, &train.Runner{}, 1).Reader()
	blocks, err := analysis.Blocks(t.Context(), r, analysis.Query{})
	testkit.Check(t, err)
	return r, blocks[0]
}

// With sgd, the largest rate diverges.
const bealeGrid = `task = "beale"
epochs = 4
params = { optimizer = ["sgd", "adam"], lr = [0.001, 0.01, 10] }`

func TestEveryKindOfARealSweep(t *testing.T) {
	r, b := sweptBlock(t, bealeGrid)
	ofOneMetric := slices.DeleteFunc(slices.Clone(Kinds), func(kind string) bool { return kind == "pareto" })
	if kinds := KindsFor(b); !slices.Equal(kinds, ofOneMetric) {
		t.Errorf("only %v suit", kinds)
	}
	wantTexts := map[string][]string{
		"curves":      {"beale: the best of each optimizer", "adam", "sgd", "epoch"},
		"sensitivity": {"beale: the best result at each lr", "adam", "sgd", "0.001", "diverged", opens(1), opens(6)},
		"heatmap":     {"lr", "optimizer", "adam", "0.01", "best", "diverged", opens(1), opens(6)},
		"budget":      {"configs tried", "adam", "sgd"},
		"importance":  {"lr", "optimizer", restName},
		"path":        {"x", "y", "adam", "sgd"},
		"progress":    {"beale: the best result so far", "epochs spent", "diverged", "best", opens(6)},
		"parallel":    {"optimizer", "lr", "loss", "adam", "diverged", "best", opens(1), opens(6)},
		"slice":       {"beale: loss against lr", "diverged", "best", opens(1), opens(6)},
	}
	for _, kind := range ofOneMetric {
		f, err := New(t.Context(), r, b, kind, Options{})
		testkit.Check(t, err)
		texts := textsOf(t, f)
		for _, want := range wantTexts[kind] {
			if !slices.Contains(texts, want) {
				t.Errorf("%s lacks %q", kind, want)
			}
		}
	}
}

func TestSeveralMetricsSuitOnlyTheFiguresThatShowThemAll(t *testing.T) {
	r, b := sweptBlock(t, "metric = ['loss', 'x']\ngoal = ['minimize', 'minimize']\n"+bealeGrid)
	if kinds := KindsFor(b); !slices.Equal(kinds, []string{"pareto", "parallel", "slice"}) {
		t.Errorf("%v suit", kinds)
	}
	f, err := New(t.Context(), r, b, "pareto", Options{})
	testkit.Check(t, err)
	texts := textsOf(t, f)
	for _, want := range []string{"beale: the Pareto front of loss and x", "loss", "x", "front", opens(1)} {
		if !slices.Contains(texts, want) {
			t.Errorf("the figure lacks %q", want)
		}
	}
}

func TestEveryFormatOfAPath(t *testing.T) {
	r, b := sweptBlock(t, bealeGrid)
	f, err := New(t.Context(), r, b, "path", Options{})
	testkit.Check(t, err)

	picture, err := png.Decode(strings.NewReader(written(t, f, "png")))
	testkit.Check(t, err)
	if got := picture.Bounds().Dx(); got != 1389 {
		t.Errorf("the png is %d pixels wide", got)
	}
	film, err := gif.DecodeAll(strings.NewReader(written(t, f, "gif")))
	testkit.Check(t, err)
	if want := []int{10, 10, 10, 10, 200}; !slices.Equal(film.Delay, want) { // the start, and four epochs
		t.Errorf("the gif's delays are %v, want %v", film.Delay, want)
	}
	if pdf := written(t, f, "pdf"); !strings.HasPrefix(pdf, "%PDF-") {
		t.Errorf("the pdf starts with %.20q", pdf)
	}
}

func TestKindsThatDoNotSuitAreRefused(t *testing.T) {
	r, b := sweptBlock(t, "task = 'linear'\nepochs = 1")
	if kinds := KindsFor(b); !slices.Equal(kinds, []string{"curves"}) {
		t.Errorf("%v suit one config", kinds)
	}
	for _, kind := range Kinds[1:] {
		if _, err := New(t.Context(), r, b, kind, Options{}); !errors.Is(err, ErrNothing) {
			t.Errorf("%s gave %v", kind, err)
		}
	}
}
