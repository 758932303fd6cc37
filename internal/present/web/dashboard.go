// Package web is the dashboard. The server renders pages and figures for the view that an address names. Scripts
// change the address, and bring the page into line with it.
package web

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"html/template"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

//go:embed pages static
var files embed.FS

type dashboard struct {
	path  string // of the database
	name  string // stands for that path in the browser's storage
	cache blockCache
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
	// Notice is an error that only says that there is nothing to show yet.
	Notice string
	// Database names the file, since runs that were chosen in another one mean nothing here.
	Database string
}

func (f *frame) common() *frame { return f }

// NewDashboard returns the dashboard of a database, which need not exist yet.
func NewDashboard(path string) http.Handler {
	d := &dashboard{path: path}
	absolute, _ := filepath.Abs(path) // it only has to differ between databases
	d.name = fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(absolute)))
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", d.handler("sweeps", func() page { return &sweepsPage{} }))
	mux.Handle("GET /sweep", d.handler("sweep", func() page { return &sweepPage{} }))
	mux.Handle("GET /runs", d.handler("runs", func() page { return &runsPage{} }))
	mux.Handle("GET /run", d.handler("run", func() page { return &runPage{} }))
	mux.Handle("GET /overlay", d.handler("overlay", func() page { return &overlayPage{} }))
	mux.Handle("GET /sql", d.handler("sql", func() page { return &sqlPage{} }))
	mux.Handle("GET /part/figure", d.handler("chart", func() page { return &figurePart{} }))
	mux.Handle("GET /part/curves", d.handler("chart", func() page { return &curvesPart{} }))
	mux.Handle("GET /part/compare", d.handler("compare", func() page { return &comparePart{} }))
	mux.Handle("GET /part/runs", d.handler("selection", func() page { return &selectionPart{} }))
	mux.Handle("GET /part/columns", d.handler("columns", func() page { return &columnsPart{} }))
	mux.Handle("GET /part/files", d.handler("files", func() page { return &filesPart{} }))
	mux.Handle("GET /part/log", d.handler("log", func() page { return &logPart{} }))
	mux.Handle("POST /tags", http.NewCrossOriginProtection().Handler(d.action(d.changeTag)))
	mux.Handle("GET /file", d.action(serveFile))
	mux.Handle("GET /log", d.action(serveLog))
	mux.Handle("GET /report", d.action(serveReport))
	mux.Handle("GET /sql.csv", d.action(serveCSV))
	mux.HandleFunc("GET /pulse", d.servePulse)
	mux.HandleFunc("GET /figures.ttf", serveFont)
	mux.HandleFunc("GET "+staticFolder()+"/{name}", serveStatic)
	return mux
}

var templates = sync.OnceValue(parseTemplates)

func parseTemplates() *template.Template {
	functions := template.FuncMap{
		"brief":  func(cell any) string { return words.Shorten(output.Brief(cell), longestCell) },
		"number": words.Number[int],
		"link":   link,
		"static": staticFolder,
		"change": change,
		"plural": words.Count,
		"shares": sharesOf,
		"spaced": func(list string) string { return strings.ReplaceAll(list, ",", ", ") },
		"prose":  prose,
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
		f.Database = d.name
		switch {
		case err == nil, f.Empty:
		case statusOf(err) == http.StatusOK:
			f.Notice = strings.TrimPrefix(err.Error(), figure.ErrNothing.Error()+": ")
		default:
			f.Error = err.Error()
		}

		var html bytes.Buffer
		if err := templates().ExecuteTemplate(&html, name, p); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		sendHTML(w, r, statusOf(err), &html)
	}
}

// action serves a request whose answer is no page.
func (d *dashboard) action(act func(*visit, http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := d.visit(r, func(v *visit) error { return act(v, w, r) }); err != nil {
			// A page can show that there is nothing yet, but here that is a failure.
			http.Error(w, err.Error(), max(statusOf(err), http.StatusBadRequest))
		}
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
	case errors.Is(err, database.ErrNoRun), errors.Is(err, database.ErrNoMatch), errors.Is(err, errNoFile):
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
