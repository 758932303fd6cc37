// Package web is the dashboard. The server renders pages and figures, and a small script keeps them up to date.
package web

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"os"
	"slices"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

//go:embed pages static
var files embed.FS

// timeLimit bounds every request, since the user's SQL can be part of any.
const timeLimit = 10 * time.Second

type dashboard struct {
	path      string
	templates *template.Template
	blocks    blockCache
}

// A visit is one request, with its own reader.
type visit struct {
	context.Context
	*dashboard
	url    *url.URL
	reader *store.Reader
	began  time.Time
}

// A view fills in the data of a template. It returns what it has, even with an error.
type view func(*visit) (data map[string]any, err error)

// NewDashboard returns the dashboard of a database, which need not exist yet.
func NewDashboard(path string) http.Handler {
	d := &dashboard{path: path, templates: template.Must(template.New("").Funcs(template.FuncMap{
		"brief":    func(cell any) string { return words.Shorten(output.Brief(cell), 2000) },
		"isNumber": output.IsNumber,
		"number":   words.Number[int],
		"link":     link,
		"count":    func(s store.Sweep, status sweep.Status) int { return s.Counts[status] },
	}).ParseFS(files, "pages/*.html"))}
	mux := http.NewServeMux()
	for path, page := range map[string]struct {
		template string
		view     view
	}{
		"/{$}": {"sweeps", sweepsView}, "/sweep": {"sweep", sweepView}, "/runs": {"runs", runsView}, "/run": {"run", runView},
		"/overlay": {"overlay", overlayView}, "/sql": {"sql", sqlView}, "/part/figure": {"figure", figureView}, "/part/compare": {"compare", compareView},
	} {
		mux.Handle("GET "+path, d.page(page.template, page.view))
	}
	mux.HandleFunc("GET /sql.csv", d.download)
	mux.HandleFunc("GET /pulse", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, d.pulse()) })
	// Figures are laid out in this font, which the browser's machine may lack.
	mux.HandleFunc("GET /figures.ttf", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=86400")
		_, _ = w.Write(liberationsansregular.TTF) // the browser has gone
	})
	mux.Handle("GET /static/", http.FileServerFS(files))
	return mux
}

// link makes an address from a path and pairs of names and values. It leaves out empty values.
func link(path string, pairs ...any) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := fmt.Sprint(pairs[i+1]); value != "" {
			query.Set(fmt.Sprint(pairs[i]), value)
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func runLink(run int64) string { return link("/run", "id", run) }

// pulse changes whenever the database does, and costs no query.
func (d *dashboard) pulse() (pulse string) {
	for _, path := range []string{d.path, d.path + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			pulse += fmt.Sprint(info.Size(), "-", info.ModTime().UnixNano(), "-")
		}
	}
	return pulse
}

func (d *dashboard) visit(r *http.Request, f func(*visit) error) error {
	ctx, cancel := context.WithTimeout(r.Context(), timeLimit)
	defer cancel()
	reader, err := store.Read(ctx, d.path)
	if err != nil {
		return err
	}
	defer reader.Close()
	if err = f(&visit{ctx, d, r.URL, reader, time.Now()}); err != nil && ctx.Err() != nil {
		return sweep.InputError{Err: fmt.Errorf("this took longer than the limit of %s; `sweep sql` has none", timeLimit)}
	}
	return err
}

func (d *dashboard) page(name string, fill view) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		pulse := d.pulse()
		var data map[string]any
		err := d.visit(r, func(v *visit) (err error) {
			data, err = fill(v)
			return err
		})
		if data == nil {
			data = map[string]any{}
		}
		data["Query"], data["Pulse"], data["Page"] = r.URL.Query(), pulse, name
		if data["Empty"] = errors.Is(err, store.ErrNoDatabase); err != nil && data["Empty"] == false {
			data["Error"] = err.Error()
		}
		var page bytes.Buffer
		if err := d.templates.ExecuteTemplate(&page, name, data); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-cache")
		w.WriteHeader(statusOf(err))
		_, _ = page.WriteTo(w) // the browser has gone
	}
}

func statusOf(err error) int {
	_, isInput := errors.AsType[sweep.InputError](err)
	switch {
	case err == nil, errors.Is(err, store.ErrNoDatabase), errors.Is(err, figure.ErrNothing), errors.Is(err, analysis.ErrNoAnswer):
		return http.StatusOK
	case isInput:
		return http.StatusBadRequest
	case errors.Is(err, store.ErrNoRun), errors.Is(err, store.ErrNoMatch):
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

func (v *visit) get(name string) string { return v.url.Query().Get(name) }

// with returns this page's address with some values changed.
func (v *visit) with(pairs ...any) string {
	var kept []any
	for name := range v.url.Query() {
		if !slices.Contains(pairs, any(name)) {
			kept = append(kept, name, v.get(name))
		}
	}
	return link(v.url.Path, append(kept, pairs...)...)
}

// drawn marks a figure as safe. Package figure escapes all text in it.
func drawn(f *figure.Figure) template.HTML { return template.HTML(f.HTML(runLink)) }
