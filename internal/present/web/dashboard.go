// Package web is the dashboard. The server renders pages and figures, and a small script keeps them up to date.
package web

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"os"

	"codeberg.org/go-fonts/liberation/liberationsansregular"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

//go:embed pages static
var files embed.FS

type dashboard struct {
	path      string // of the database
	templates *template.Template
	cache     blockCache
}

// A page is the data of one template. Each embeds a frame.
type page interface {
	// fill reads the data. The page is shown with what it has, even after an error.
	fill(*visit) error
	common() *frame
}

// A frame holds what every template needs.
type frame struct {
	Title string
	Page  string // the name of the template
	Query url.Values
	Pulse string
	Empty bool // there is no database yet
	Error string
}

func (f *frame) common() *frame { return f }

// NewDashboard returns the dashboard of a database, which need not exist yet.
func NewDashboard(path string) http.Handler {
	d := &dashboard{path: path, templates: parseTemplates()}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", d.handler("sweeps", func() page { return &sweepsPage{} }))
	mux.Handle("GET /sweep", d.handler("sweep", func() page { return &sweepPage{} }))
	mux.Handle("GET /runs", d.handler("runs", func() page { return &runsPage{} }))
	mux.Handle("GET /run", d.handler("run", func() page { return &runPage{} }))
	mux.Handle("GET /overlay", d.handler("overlay", func() page { return &overlayPage{} }))
	mux.Handle("GET /sql", d.handler("sql", func() page { return &sqlPage{} }))
	mux.Handle("GET /part/figure", d.handler("figure", func() page { return &figurePart{} }))
	mux.Handle("GET /part/compare", d.handler("compare", func() page { return &comparePart{} }))
	mux.HandleFunc("GET /sql.csv", d.download)
	mux.HandleFunc("GET /pulse", d.servePulse)
	mux.HandleFunc("GET /figures.ttf", serveFont)
	mux.Handle("GET /static/", http.FileServerFS(files))
	return mux
}

func parseTemplates() *template.Template {
	const longestCell = 2000
	functions := template.FuncMap{
		"brief":  func(cell any) string { return words.Shorten(output.Brief(cell), longestCell) },
		"number": words.Number[int],
		"link":   link,
		"count":  func(s database.Sweep, status record.Status) int { return s.Counts[status] },
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(files, "pages/*.html"))
}

// handler serves the named template, with a new page for each request.
func (d *dashboard) handler(name string, newPage func() page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p := newPage()
		f := p.common()
		f.Page = name
		f.Query = r.URL.Query()
		f.Pulse = d.pulse() // before reading, so that a change meanwhile is not missed
		err := d.visit(r, p.fill)
		f.Empty = errors.Is(err, database.ErrNoDatabase)
		if err != nil && !f.Empty {
			f.Error = err.Error()
		}

		var html bytes.Buffer
		if err := d.templates.ExecuteTemplate(&html, name, p); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-cache")
		w.WriteHeader(statusOf(err))
		_, _ = html.WriteTo(w) // fails only if the browser has gone
	}
}

func statusOf(err error) int {
	nothingYet := errors.Is(err, database.ErrNoDatabase) ||
		errors.Is(err, figure.ErrNothing) ||
		errors.Is(err, analysis.ErrNoAnswer)
	_, badInput := errors.AsType[input.Error](err)
	switch {
	case err == nil, nothingYet:
		return http.StatusOK
	case badInput:
		return http.StatusBadRequest
	case errors.Is(err, database.ErrNoRun), errors.Is(err, database.ErrNoMatch):
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

// pulse changes whenever the database does, and costs no query.
func (d *dashboard) pulse() string {
	pulse := ""
	for _, path := range []string{d.path, d.path + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			pulse += fmt.Sprintf("%d-%d-", info.Size(), info.ModTime().UnixNano())
		}
	}
	return pulse
}

func (d *dashboard) servePulse(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprint(w, d.pulse()) // fails only if the browser has gone
}

// serveFont serves the font in which figures are laid out, since the browser's machine may lack it.
func serveFont(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "max-age=86400")
	_, _ = w.Write(liberationsansregular.TTF) // fails only if the browser has gone
}
