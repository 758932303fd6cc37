package web

import (
	"context"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/input"
)

// timeLimit bounds every request, since the user's SQL can be part of any.
const timeLimit = 10 * time.Second

// A visit is one request, with its own reader.
type visit struct {
	ctx    context.Context
	reader *database.Reader
	cache  *blockCache
	path   string
	query  url.Values
	began  time.Time
}

// visit opens the database for one request, within the time limit.
func (d *dashboard) visit(r *http.Request, read func(*visit) error) error {
	ctx, cancel := context.WithTimeout(r.Context(), timeLimit)
	defer cancel()
	reader, err := database.Read(ctx, d.path)
	if err != nil {
		return err
	}
	defer reader.Close()
	v := &visit{ctx: ctx, reader: reader, cache: &d.cache, path: r.URL.Path, query: r.URL.Query(), began: time.Now()}
	err = read(v)
	if err != nil && ctx.Err() != nil {
		return badRequest("this took longer than the limit of %s; `sweep sql` has none", timeLimit)
	}
	return err
}

func badRequest(format string, args ...any) error {
	return input.Error{Err: fmt.Errorf(format, args...)}
}

// get returns a value from the address, or "".
func (v *visit) get(name string) string { return v.query.Get(name) }

// with returns this page's address with some values changed. They are given as to link.
func (v *visit) with(pairs ...any) string { return address(v.path, maps.Clone(v.query), pairs) }

// link makes an address from a path and pairs of names and values. It leaves out empty values.
func link(path string, pairs ...any) string { return address(path, url.Values{}, pairs) }

func address(path string, query url.Values, pairs []any) string {
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	target := url.URL{Path: path, RawQuery: query.Encode()}
	return target.String()
}

// drawn marks a figure as safe. Package figure escapes all text in it.
func drawn(f *figure.Figure) template.HTML {
	runLink := func(run int64) string { return link("/run", "id", run) }
	return template.HTML(f.HTML(runLink))
}

// distinct sorts names and drops repeats.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
