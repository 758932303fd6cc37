package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/space"
)

// minDecadeRatio is the ratio of its ends above which a logarithmic axis gets ticks by decades.
const minDecadeRatio = 4

// Ticks returns the ticks between low and high. A minor one has no label.
func (a axis) Ticks(low, high float64) []plot.Tick {
	ticks := a.allTicks(low, high)
	if a.length <= 0 {
		return ticks
	}
	var labelled []*plot.Tick
	for i := range ticks {
		if !ticks[i].IsMinor() {
			labelled = append(labelled, &ticks[i])
		}
	}
	stride := 1
	for a.labelsTouch(labelled, stride) {
		stride++
	}
	for i, tick := range labelled {
		if i%stride != 0 {
			tick.Label = ""
		}
	}
	return ticks
}

// needsSlant reports whether some words would be left out. Unlike numbers, they cannot be told from their neighbours.
func (a axis) needsSlant() bool {
	isWord := func(name string) bool { return strings.IndexFunc(name, unicode.IsLetter) == 0 }
	return slices.ContainsFunc(a.names, isWord) && slices.ContainsFunc(a.ownTicks(), plot.Tick.IsMinor)
}

func (a axis) labelsTouch(labelled []*plot.Tick, stride int) bool {
	style := textStyle(smallSize)
	for i := stride; i < len(labelled); i += stride {
		before := labelled[i-stride]
		needed := vg.Length(smallSize + 1)
		if a.slanted {
			needed *= 1.5
		} else if !a.vertical {
			needed = (style.Width(before.Label)+style.Width(labelled[i].Label))/2 + textGap
		}
		if vg.Length(math.Abs(a.share(labelled[i].Value)-a.share(before.Value)))*a.length < needed {
			return true
		}
	}
	return false
}

func (a axis) allTicks(low, high float64) []plot.Tick {
	switch {
	case a.names != nil:
		return a.namedTicks()
	case a.levels != nil:
		return a.levelTicks()
	case a.scale == space.Log && high > minDecadeRatio*low:
		return decadeTicks(low, high)
	case a.scale == space.LogOfRest && 1-low > minDecadeRatio*(1-high):
		return ticksTowardsOne(low, high)
	default:
		return a.evenTicks(low, high)
	}
}

func (a axis) ownTicks() []plot.Tick {
	return a.Ticks(a.low, a.high)
}

func (a axis) levelTicks() []plot.Tick {
	ticks := make([]plot.Tick, len(a.levels))
	for i, level := range a.levels {
		ticks[i] = plot.Tick{Value: level, Label: tickName(level)}
	}
	return ticks
}

// About how many characters of names fit on an axis. On a vertical one each name has a line to itself.
const (
	horizontalRoom = 85
	verticalRoom   = 280
	// Up to this many names are measured instead, on an axis whose length is known.
	maxMeasuredNames = 100
)

// namedTicks labels every place, or evenly fewer if the names would not fit.
func (a axis) namedTicks() []plot.Tick {
	room := horizontalRoom
	if a.vertical {
		room = verticalRoom
	}
	stride := 1 + len(strings.Join(a.names, "   "))/room
	if a.length > 0 && len(a.names) <= maxMeasuredNames {
		stride = 1
	}
	ticks := make([]plot.Tick, len(a.names))
	for i, name := range a.names {
		ticks[i].Value = float64(i)
		if i%stride == 0 {
			ticks[i].Label = name
		}
	}
	return ticks
}

const (
	// maxLabelledSteps is the most intervals between labels that an axis should have.
	maxLabelledSteps = 8
	// maxEvenTicks ends the ticks of an axis whose steps are lost to rounding.
	maxEvenTicks = 12
	// A whole number that is over manySteps from 0, as after a zoom, is easier to read in full.
	manySteps = 100
)

// evenTicks are 1, 2 or 5 times a power of ten apart.
func (a axis) evenTicks(low, high float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/4)))
	for _, factor := range []float64{2, 2.5, 2} { // to 2, 5 and 10 times the first step
		if (high-low)/step > maxLabelledSteps {
			step *= factor
		}
	}
	if a.whole {
		step = max(step, 1)
	}
	var ticks []plot.Tick
	for n := math.Ceil(low / step); n*step <= high && len(ticks) < maxEvenTicks; n++ {
		tick := plot.Tick{Value: n * step, Label: tickText(n * step)}
		if a.whole && n > manySteps && tick.Value < 1<<53 {
			tick.Label = words.Number(int64(tick.Value))
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// An axis of fewer decades than these has a tick at each digit, and labels at 2 and 5.
const (
	maxDecadesForDigits      = 6
	maxDecadesForDigitLabels = 2.5
)

// decadeTicks labels powers of ten, fewer if there are many, and also 2 and 5 if there are few.
func decadeTicks(low, high float64) []plot.Tick {
	decades := math.Log10(high) - math.Log10(low)
	stride := int(math.Ceil(decades / maxLabelledSteps))
	lastDigit := 1
	if decades < maxDecadesForDigits {
		lastDigit = 9
	}
	isLabelled := func(digit, power int) bool {
		if digit == 1 {
			return power%stride == 0
		}
		return (digit == 2 || digit == 5) && decades < maxDecadesForDigitLabels
	}

	firstPower := int(math.Floor(math.Log10(low)))
	lastPower := int(math.Ceil(math.Log10(high)))
	var ticks []plot.Tick
	for power := firstPower; power <= lastPower; power++ {
		for digit := 1; digit <= lastDigit; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(power)}
			if isLabelled(digit, power) {
				tick.Label = tickText(tick.Value)
			}
			if tick.Value >= low && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// ticksTowardsOne are at 0.9, 0.99, 0.999 and so on.
func ticksTowardsOne(low, high float64) []plot.Tick {
	ticks := decadeTicks(1-high, 1-low)
	for i, tick := range ticks {
		ticks[i].Value = 1 - tick.Value
		if !tick.IsMinor() {
			ticks[i].Label = tickText(1 - tick.Value)
		}
	}
	return ticks
}

var shortExponents = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e")

// tickText writes 0.001 and 250000, but 1e-4 and 2.5e6. Rounding hides the errors of the ticks' arithmetic.
func tickText(x float64) string {
	size := math.Abs(x)
	if size != 0 && (size < 1e-3 || size >= 1e6) {
		return shortExponents.Replace(strconv.FormatFloat(scalar.Round(x, 8), 'e', -1, 64))
	}
	return strconv.FormatFloat(scalar.Round(x, 10), 'f', -1, 64)
}
