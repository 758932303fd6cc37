package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A coordinate is one axis of parallel coordinates. Below its values it may have a place for configs that lack one,
// and at a metric's worse end places for those that stopped short of a score.
type coordinate struct {
	name       string
	isMetric   bool
	valueOf    func(config int) any
	axis       axis
	placeOf    func(value any) float64 // along that axis
	stops      []any                   // the values at which a brush can end, in order
	hasNone    bool
	fates      []any
	fatesFirst bool // they lie at the bottom
}

// extraShare is the part of a coordinate's length that each of those places takes.
const extraShare = 0.07

// maxStops is about the pixels of an axis' length.
const maxStops = 200

func paramCoordinate(p *analysis.Param) coordinate {
	c := coordinate{name: p.Name, valueOf: p.Of, hasNone: !p.IsInAll(), stops: lists.Spread(p.Levels, maxStops)}
	c.axis, c.placeOf = paramAxis(p)
	if c.axis.names == nil && len(p.Levels) > maxStops {
		c.stops = evenStops(c.axis, p.Levels[0].(float64), p.Levels[len(p.Levels)-1].(float64))
	}
	return c
}

func (c *cloud) metricCoordinate(objective int) coordinate {
	b := c.block
	metric := coordinate{
		name:       b.Objectives[objective].Metric,
		isMetric:   true,
		fatesFirst: b.HasFatesFirst(b.Objectives[objective].Metric),
		valueOf:    func(i int) any { return b.ResultOf(i, objective) },
		axis:       c.scoreAxis("", objective, c.scored(), 0),
		placeOf:    func(value any) float64 { return value.(float64) },
	}
	least := math.Inf(1)
	most := math.Inf(-1)
	for i := range b.Configs {
		if score := c.block.ScoreOf(i, objective); !math.IsNaN(score) {
			least = min(least, score)
			most = max(most, score)
		}
	}
	metric.stops = evenStops(metric.axis, least, most)
	for _, fate := range analysis.StoppedFates {
		if len(c.byFate[fate]) > 0 {
			metric.fates = append(metric.fates, string(fate))
		}
	}
	return metric
}

// evenStops returns round numbers along an axis, from the least value to the greatest, wherever those lie.
func evenStops(a axis, least, most float64) []any {
	from := a.scale.Forward(a.low)
	step := (a.scale.Forward(a.high) - from) / maxStops
	stops := []any{least}
	for i := range maxStops {
		exact := a.scale.Back(from + step*float64(i))
		gap := a.scale.Back(from+step*float64(i+1)) - exact
		const mostDigits = 15
		digits := min(max(math.Ceil(math.Log10(math.Abs(exact)/gap))+1, 1), mostDigits)
		if stop := scalar.Round(exact, int(digits)); stop > stops[len(stops)-1].(float64) && stop < most {
			stops = append(stops, stop)
		}
	}
	return append(stops, most)
}

// valuesPart returns the shares of the coordinate between which its values lie.
func (c coordinate) valuesPart() (bottom, top float64) {
	ofFates := extraShare * float64(len(c.fates))
	switch {
	case c.hasNone:
		return extraShare, 1
	case c.fatesFirst:
		return ofFates, 1
	}
	return 0, 1 - ofFates
}

// share returns how far up a value lies. One beyond the axis lies at its end.
func (c coordinate) share(value any) float64 {
	if value == nil {
		return 0
	}
	switch fate := slices.Index(c.fates, value); {
	case fate >= 0 && c.fatesFirst:
		return extraShare * float64(fate)
	case fate >= 0:
		return 1 - extraShare*float64(len(c.fates)-1-fate)
	}
	return c.shareOfPlace(c.placeOf(value))
}

func (c coordinate) shareOfPlace(place float64) float64 {
	bottom, top := c.valuesPart()
	return bottom + (top-bottom)*min(max(c.axis.share(place), 0), 1)
}

// ticks returns the labelled ones, each at its share. An end at which values beyond the axis gather says so.
func (c coordinate) ticks(length vg.Length) []plot.Tick {
	bottom, top := c.valuesPart()
	a := c.axis
	a.vertical = true
	a.length = length * vg.Length(top-bottom)
	var ticks []plot.Tick
	if c.axis.share(c.placeOf(c.stops[0])) < 0 {
		ticks = append(ticks, plot.Tick{Value: bottom, Label: "lower"})
	}
	if c.axis.share(c.placeOf(c.stops[len(c.stops)-1])) > 1 {
		ticks = append(ticks, plot.Tick{Value: top, Label: "higher"})
	}
	ends := slices.Clone(ticks)
	for _, tick := range a.ownTicks() {
		share := c.shareOfPlace(tick.Value)
		touches := func(end plot.Tick) bool { return vg.Length(math.Abs(end.Value-share))*length < smallSize }
		if !tick.IsMinor() && !slices.ContainsFunc(ends, touches) {
			ticks = append(ticks, plot.Tick{Value: share, Label: tick.Label})
		}
	}
	if c.hasNone {
		ticks = append(ticks, plot.Tick{Value: 0, Label: "none"})
	}
	for _, fate := range c.fates {
		ticks = append(ticks, plot.Tick{Value: c.share(fate), Label: scalar.Text(fate)})
	}
	return ticks
}

// A MapAxis is an axis that can be brushed.
type MapAxis struct {
	Name     string  `json:"name"`
	IsMetric bool    `json:"isMetric"`
	X        float64 `json:"x"`
	Stops    []Stop  `json:"stops"` // from the bottom up
}

// A Stop is a value at which a brush can end.
type Stop struct {
	Y       float64 `json:"y"`
	Literal string  `json:"literal"`
}

func (c coordinate) mapAxis(x float64, yAt func(share float64) float64) MapAxis {
	m := MapAxis{Name: c.name, IsMetric: c.isMetric, X: x}
	values := slices.Concat(c.stops, c.fates)
	if c.fatesFirst {
		values = slices.Concat(c.fates, c.stops)
	}
	for _, value := range values {
		m.Stops = append(m.Stops, Stop{Y: yAt(c.share(value)), Literal: scalar.Literal(value)})
	}
	return m
}
