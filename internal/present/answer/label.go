// Package answer puts what package analysis finds into words and tables, for the terminal and the dashboard alike.
package answer

import (
	"context"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/store"
)

// Short writes a value for people to read.
func Short(value any) string { return analysis.Short(value) }

// Describe writes the varying parameters of a block's i-th config as name=value.
func Describe(b *analysis.Block, i int) string { return b.Describe(i) }

// Curves returns a metric's labelled curve for each of a block's champions.
func Curves(
	ctx context.Context, r *store.Reader, b *analysis.Block, by *analysis.Param, metric string,
) ([]analysis.Curve, error) {
	return b.Curves(ctx, r, by, metric)
}

// Routes returns each champion's labelled curves of x and y, which have the same steps.
func Routes(
	ctx context.Context, r *store.Reader, b *analysis.Block, by *analysis.Param,
) (across, up []analysis.Curve, err error) {
	across, err = b.Curves(ctx, r, by, "x")
	if err != nil {
		return nil, nil, err
	}
	up, err = b.Curves(ctx, r, by, "y")
	return across, up, err
}
