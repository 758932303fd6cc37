package figure

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/analysis"
)

// textsOf returns all the texts of a figure on a page, and opens(run) for each run that it leads to.
func textsOf(t rapid.TB, f *Figure) []string {
	picture := f.Picture(600, 300)
	texts := append(textsIn(t, picture.SVG), picture.Title)
	for _, key := range picture.Keys {
		texts = append(texts, key.Name)
	}
	for _, shape := range picture.Map.Shapes {
		for _, spot := range shape.Spots {
			texts = append(texts, spot.Text, opens(spot.Run))
		}
	}
	if _, err := json.Marshal(picture.Map); err != nil {
		t.Fatal(err)
	}
	return texts
}

func opens(run int64) string { return fmt.Sprint("opens run ", run) }

func written(t rapid.TB, f *Figure, format string) string {
	var out strings.Builder
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// textsIn fails the test unless the SVG is well-formed, and returns its texts.
func textsIn(t rapid.TB, svg string) []string {
	var texts []string
	decoder := xml.NewDecoder(strings.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func curveOf(name string, values ...float64) analysis.Curve {
	c := analysis.Curve{Name: name, Detail: name, Run: 7, Mean: values}
	for i := range values {
		c.Steps = append(c.Steps, float64(i+1))
	}
	return c
}

// figureSaying has the text in every place where users' text can be.
func figureSaying(t rapid.TB, text string) *Figure {
	f, err := Curves(text, text, text, false, []analysis.Curve{curveOf(text, 2, 1)}, Look{})
	if err != nil {
		t.Fatal(err)
	}
	f.x.names = namedAxis("", []any{"", text}).names
	return f
}

func TestAnyTextGivesValidSVGAndNoEscapes(t *testing.T) {
	piece := rapid.OneOf(rapid.StringN(1, 3, -1), rapid.SampledFrom([]string{
		"\x00", "\x0b", "\x1b", "\ufffe", "\uffff", "\xff", "\xed\xa0\x80", "]]>", "</svg>", "&", `"`,
	}))
	rapid.Check(t, func(t *rapid.T) {
		f := figureSaying(t, strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "pieces"), ""))
		textsIn(t, written(t, f, "svg"))
		if !slices.Contains(textsOf(t, f), opens(7)) {
			t.Fatal("the link is lost")
		}
		if text := f.Text(80, false); strings.ContainsAny(text, "\x00\x0b\x1b") {
			t.Fatalf("the terminal gets %q", text)
		}
	})
}

func TestTextIsShownAsItIs(t *testing.T) {
	for text, want := range map[string]string{
		"<b>&amp;":                    "<b>&amp;",
		`style="fill:#222222"`:        `style="fill:#222222"`,
		"font-family:Liberation Sans": "font-family:Liberation Sans",
		"a\x00\ufffe":                 `a\x00\ufffe`,
	} {
		f := figureSaying(t, text)
		for _, svg := range []string{written(t, f, "svg"), f.Picture(600, 300).SVG} {
			if texts := textsIn(t, svg); !slices.Contains(texts, want) {
				t.Errorf("%s is not among %q", want, texts)
			}
		}
	}
}

func TestTheDashboardGetsThePagesTextColour(t *testing.T) {
	svg := figureSaying(t, "a").Picture(600, 300).SVG
	if strings.Contains(svg, "#222222") || !strings.Contains(svg, "fill:currentColor") {
		t.Error(svg)
	}
}

func TestALongCurveKeepsItsSpikesAndEnds(t *testing.T) {
	values := slices.Repeat([]float64{2}, 20*maxPoints)
	values[1234] = 9
	values[5678] = 1
	points := lineOf(curveOf("a", values...)).points
	for _, want := range []point{{x: 1, y: 2}, {x: 1235, y: 9}, {x: 5679, y: 1}, {x: 20 * maxPoints, y: 2}} {
		if !slices.Contains(points, want) {
			t.Errorf("%v is missing", want)
		}
	}
	if len(points) > maxPoints+2 {
		t.Errorf("there are %d points", len(points))
	}
}

func TestACurveThatShootsUpLeavesTheFrame(t *testing.T) {
	all := []analysis.Curve{curveOf("a", 1, 0.5), curveOf("b", 1, 0.8), curveOf("c", 1, math.MaxFloat64)}
	f, err := Curves("", "loss", "epoch", false, all, Look{})
	if err != nil {
		t.Fatal(err)
	}
	if svg := written(t, f, "svg"); f.y.high > 5 || strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
		t.Errorf("the axis ends at %v in\n%s", f.y.high, svg)
	}
}

func TestNothingToDraw(t *testing.T) {
	_, err := Curves("", "loss", "epoch", false, []analysis.Curve{curveOf("a")}, Look{})
	if !errors.Is(err, ErrNothing) {
		t.Errorf("an empty curve gave %v", err)
	}
	if err := figureSaying(t, "a").Write(io.Discard, "gif"); !errors.Is(err, ErrNothing) {
		t.Errorf("a gif of curves gave %v", err)
	}
}

func TestAnOptimizerKeepsItsStyleAndNoOtherLineHasIt(t *testing.T) {
	lines := []line{{name: "z"}, {name: "rmsprop"}, {name: "y"}, {name: "lion"}}
	assignStyles(lines)
	for i, want := range []lineStyle{2, 1, 0, 11} {
		if lines[i].style != want {
			t.Errorf("%s has the style %d, want %d", lines[i].name, lines[i].style, want)
		}
	}
}

func TestTextPutsEachPointAtItsTicks(t *testing.T) {
	f := &Figure{
		x: axis{label: "lr", low: 0, high: 2, whole: true},
		y: axis{label: "loss", low: 0, high: 1, whole: true},
		lines: []line{{
			name:     "adam",
			marked:   true,
			points:   []point{{x: 0, y: 1}, {x: 1, y: 0}, {x: 2, y: math.NaN()}},
			diverged: []point{{x: 2}},
		}},
	}
	text := f.Text(0, false)
	for _, want := range []string{
		" diverged                     x\n        1 ┤*\n",
		"        0 ┤          *\n          └┬─────────┬────────┬\n           0         1        2\n",
		"\n           * adam\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("want\n%s\nin\n%s", want, text)
		}
	}
	if coloured := f.Text(0, true); !strings.Contains(coloured, "\x1b[38;2;0;114;178m*\x1b[0m adam") {
		t.Errorf("in colour: %q", coloured)
	}
}
