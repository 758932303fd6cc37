package answer

import (
	"context"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
)

// A Route is one run's curves of x and y on a surface, which have the same steps. X has the labels.
type Route struct{ X, Y analysis.Curve }

// maxRoutes is the most seeds of one config that a picture shows.
const maxRoutes = 20

// RoutesOf returns a route for each seed of a group's champion. Their mean would lead where none of them went.
func RoutesOf(ctx context.Context, r *database.Reader, b *analysis.Block, group analysis.Group) ([]Route, error) {
	runs, err := b.RunsOf(ctx, r, group.Members[0])
	if err != nil {
		return nil, err
	}
	var routes []Route
	for _, run := range runs[:min(len(runs), maxRoutes)] {
		x, y, err := analysis.RouteOf(ctx, r, run)
		if err != nil {
			return nil, err
		}
		routes = append(routes, Route{X: labelled(x, b, group), Y: y})
	}
	return routes, nil
}
