package figure

import (
	"context"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/words"
)

const (
	maxParallelLines = 400
	// maxUnselectedLines is the most that are drawn faintly behind those that brushes select.
	maxUnselectedLines = 150
	maxParallelParams  = 30
	leastAxisGap       = 48 // in points, on a page, which can scroll
)

// parallel has an axis for each parameter that varies and for each metric, and a line through them for each config.
func parallel(ctx context.Context, q *request) (*Figure, error) {
	b := q.block
	params := b.Varying()
	if len(params) == 0 {
		return nil, nothing("parallel coordinates need a parameter that varies")
	}
	everything := b.Brushed(nil)
	all, err := q.cloudOf(ctx, everything, maxParallelLines)
	if err != nil {
		return nil, err
	}
	f := &Figure{noGrid: true, overlay: (*scene).drawCoordinates}
	for _, p := range params[:min(len(params), maxParallelParams)] {
		f.coordinates = append(f.coordinates, paramCoordinate(p))
	}
	for place, metric := range b.Objectives.Metrics() {
		if slices.Index(b.Objectives.Metrics(), metric) == place {
			f.coordinates = append(f.coordinates, all.metricCoordinate(place))
		}
	}
	f.x = axis{low: 0, high: float64(len(f.coordinates) - 1)}
	f.y = axis{low: 0, high: 1}

	selected := all
	if len(q.options.Brushes) > 0 {
		selected, err = q.cloudOf(ctx, b.Brushed(q.options.Brushes), maxParallelLines)
		if err != nil {
			return nil, err
		}
	}
	what := "each config's parameters and result" + q.ofSeeds()
	if len(params) > maxParallelParams {
		what += ", without the last " + words.Count(len(params)-maxParallelParams, "parameter")
	}
	f.Title = selected.title(what)
	selected.addThreads(f)
	if selected != all {
		f.addUnselected(b.Thin(everything, maxUnselectedLines))
	}
	return f, nil
}

// thread is a config's line.
func (f *Figure) thread(i int, colour color.NRGBA) line {
	l := line{tint: &colour, width: hairline}
	for place, c := range f.coordinates {
		l.points = append(l.points, point{x: float64(place), y: c.share(c.valueOf(i))})
	}
	return l
}

// rankColours run from the best config to the worst, and show on white as on black.
var rankColours = []uint32{0x2f6bff, 0x19a7ce, 0x4dbd8f, 0xc2b84e}

// crowdOpacity is lower the more lines there are of one kind.
func crowdOpacity(lines int, least float64) float64 {
	const opaqueLines = 8
	return min(least+opaqueLines/float64(lines+1), 0.9)
}

// unrankedFates are those of the configs that are drawn, but have no rank.
var unrankedFates = append([]analysis.Fate{analysis.IsBreaking}, analysis.StoppedFates...)

func colourOfFate(fate analysis.Fate) color.NRGBA {
	if fate == analysis.IsBreaking {
		return violet
	}
	return keyOfFate(fate).line.colour()
}

// addThreads colours the lines by rank, on which one huge value has no effect.
func (c *cloud) addThreads(f *Figure) {
	add := func(i int, colour color.NRGBA) *line {
		l := f.thread(i, colour)
		l.run = c.runs[c.block.Configs[i].ID]
		l.detail = c.describeConfig(i)
		f.lines = append(f.lines, l)
		return &f.lines[len(f.lines)-1]
	}
	if c.winner != noWinner {
		winner := add(c.winner, ink)
		winner.name = c.winnerName()
		winner.width = 2.2
	}
	ranked := c.byFate[analysis.IsRanked]
	for place, i := range ranked {
		share := float64(place) / float64(len(ranked))
		if i != c.winner {
			add(i, faded(blend(rankColours, share), crowdOpacity(len(ranked), 0.55-0.25*share)))
		}
	}
	if len(ranked) > 1 {
		f.lines = append(f.lines,
			line{name: "better " + c.block.Metric, tint: new(blend(rankColours, 0))},
			line{name: "worse", tint: new(blend(rankColours, 1))})
	}
	for _, fate := range unrankedFates {
		for place, i := range c.byFate[fate] {
			l := add(i, faded(colourOfFate(fate), crowdOpacity(len(c.byFate[fate]), 0.12)))
			l.dashed = true
			if place == 0 {
				l.name = string(fate)
			}
		}
	}
}

func (f *Figure) addUnselected(byFate map[analysis.Fate][]int) {
	const opacity = 0.1
	for _, fate := range append([]analysis.Fate{analysis.IsRanked}, unrankedFates...) {
		for _, i := range byFate[fate] {
			l := f.thread(i, faded(grey, opacity))
			l.mute = true
			f.lines = append(f.lines, l)
		}
	}
}

// Room in points around the axes, for their names and the labels of their ticks.
const (
	coordinateNameRoom = 16
	coordinateSideRoom = 26
)

func (f *Figure) sideRoom() vg.Length {
	if f.coordinates == nil {
		return 0
	}
	return coordinateSideRoom
}

func (s *scene) drawCoordinates() {
	rule := draw.LineStyle{Color: ink, Width: 0.7}
	gap := (s.Max.X - s.Min.X) / vg.Length(len(s.figure.coordinates)-1)
	for place, c := range s.figure.coordinates {
		x := s.at(float64(place), 0).X
		s.StrokeLine2(rule, x, s.Min.Y, x, s.Max.Y)
		s.writeAxisName(x, c.name, gap-textGap)
		for _, tick := range c.ticks(s.Max.Y - s.Min.Y) {
			y := s.at(0, tick.Value).Y
			s.StrokeLine2(rule, x-tickLength/2, y, x+tickLength/2, y)
			label := fitted(tick.Label, gap-2*textGap)
			left := x + textGap
			if place == len(s.figure.coordinates)-1 { // it may reach back over the axis, but not beyond the figure
				left = min(left, x+coordinateSideRoom+margin-1-textStyle(smallSize).Width(label))
			}
			s.writeOver(vg.Point{X: left, Y: y}, label)
		}
	}
}

// writeAxisName centres a name above its axis, as far as the figure's edges allow.
func (s *scene) writeAxisName(x vg.Length, name string, room vg.Length) {
	name = fitted(printable(name), room)
	wide := textStyle(smallSize).Width(name)
	left := min(max(x-wide/2, s.Min.X-coordinateSideRoom), s.Max.X+coordinateSideRoom-wide)
	s.write(vg.Point{X: left, Y: s.Max.Y + coordinateNameRoom - textGap}, name)
}

// fitted cuts the middle out of a text that is too wide, since names often differ only at their ends.
func fitted(text string, room vg.Length) string {
	runes := []rune(text)
	for kept := min(len(runes)-1, maxLineName); kept > 1 && textStyle(smallSize).Width(text) > room; kept-- {
		text = string(runes[:kept/2]) + "…" + string(runes[len(runes)-(kept+1)/2:])
	}
	return text
}
