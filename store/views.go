package store

import (
	"context"
	"net/url"
)

// A View is one of the public SQL names.
type View struct {
	Name    string
	Columns []string
}

// Views describes the public names, from an empty database in memory.
func Views(ctx context.Context) (views []View, err error) {
	c, err := connect(ctx, "views", url.Values{"mode": {"memory"}})
	if err != nil {
		return nil, err
	}
	defer c.close()
	err = (&DB{conn: c}).migrate()
	for _, name := range []string{"sweeps", "runs", "configs", "history", "metrics"} {
		view := View{Name: name}
		if err == nil {
			view.Columns, err = column[string](c, `SELECT name FROM pragma_table_info(?)`, name)
		}
		views = append(views, view)
	}
	return views, err
}
