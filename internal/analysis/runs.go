package analysis

import (
	"context"
	"strings"

	"github.com/sweep/sweep/internal/database"
)

// SortRuns sets a listing's order from the name of a column, parameter or metric. A metric puts its best first.
func SortRuns(ctx context.Context, r *database.Reader, listing *database.Listing, name string) error {
	key, err := r.SortKey(ctx, listing.Filter, name)
	if err != nil {
		return err
	}
	listing.Sort = key
	metric, isMetric := strings.CutPrefix(key, "final.")
	if !isMetric {
		return nil
	}
	problems, err := r.Problems(ctx, listing.Filter)
	listing.Descending = Maximizes(metric, problems...)
	return err
}
