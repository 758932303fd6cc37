// Package answer puts what package analysis finds into words and tables, for the terminal and the dashboard alike.
package answer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// The significant digits that people are shown.
const (
	shortDigits = 4
	restDigits  = 3 // of what a value such as 0.9995 lacks of 1
	valueDigits = 5
	stdDigits   = 2
	cleanDigits = 12 // only drops rounding errors
)

// Short writes a value for people to read.
func Short(value any) string {
	x, isNumber := value.(float64)
	switch {
	case !isNumber || x == math.Trunc(x):
		return scalar.Text(value)
	case x > 0.9 && x < 1: // the digits that tell 0.999 from 0.9999
		rest := scalar.Round(1-x, restDigits)
		return scalar.Text(scalar.Round(1-rest, cleanDigits))
	}
	return scalar.Text(scalar.Round(x, shortDigits))
}

// Describe writes the varying parameters of a block's i-th config as name=value.
func Describe(b *analysis.Block, i int) string {
	return cmp.Or(pairs(b.Values(i), b.VaryingNames()), b.Task)
}

// pairs writes those of the names that have a value as name=value.
func pairs(values param.Values, names []string) string {
	var texts []string
	for _, name := range names {
		if value := values[name]; value != nil {
			texts = append(texts, name+"="+Short(value))
		}
	}
	return strings.Join(texts, " ")
}

// meanOfSeeds ends a title. It is empty for one seed.
func meanOfSeeds(b *analysis.Block) string {
	if b.Seeds > 1 {
		return fmt.Sprintf(", mean of %d seeds", b.Seeds)
	}
	return ""
}

// Curves returns a metric's labelled curve for each of a block's champions.
func Curves(
	ctx context.Context, r *database.Reader, b *analysis.Block, by *analysis.Param, metric string,
) ([]analysis.Curve, error) {
	var curves []analysis.Curve
	for _, group := range b.Champions(by) {
		runs, err := b.RunsOf(ctx, r, group.Members[0])
		if err != nil {
			return nil, err
		}
		curve, err := analysis.CurveOf(ctx, r, metric, runs...)
		if err != nil {
			return nil, err
		}
		curves = append(curves, labelled(curve, b, group))
	}
	return curves, nil
}

func labelled(curve analysis.Curve, b *analysis.Block, champion analysis.Group) analysis.Curve {
	curve.Detail = Describe(b, champion.Members[0])
	curve.Name = champion.Name
	if curve.Name == "" {
		curve.Name = curve.Detail
	}
	if b.Configs[champion.Members[0]].Diverged > 0 {
		curve.Name += " (diverged)"
	}
	return curve
}
