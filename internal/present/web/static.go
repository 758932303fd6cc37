package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/words"
)

// This file keeps pages quick through a slow tunnel.

// The style sheets of the dashboard and of a report, in order.
var (
	dashboardStyles = []string{"theme", "layout", "controls", "tables", "charts", "run"}
	reportStyles    = []string{"theme", "layout", "tables", "charts", "report"}
)

// staticFiles holds what pages load, by name. The style sheets are one file and the modules another, since a browser
// spends milliseconds on each even if it has kept them, and learns of an import only from the module that has it.
var staticFiles = sync.OnceValue(func() map[string][]byte {
	return map[string][]byte{
		"dashboard.css": joinStyles(dashboardStyles),
		"dashboard.js":  joinModules(),
		"theme.js":      readStatic("theme.js"),
		"icon.svg":      readStatic("icon.svg"),
	}
})

func readStatic(name string) []byte {
	text, _ := files.ReadFile("static/" + name) // it is embedded
	return text
}

func joinStyles(names []string) []byte {
	var joined []byte
	for _, name := range names {
		joined = append(joined, readStatic(name+".css")...)
	}
	return joined
}

var importLine = words.Pattern(`(?m)^import .*"\./(\w+\.js)";$`)

// joinModules puts each module once in place of its first import. So no two may have the same name at their top level.
func joinModules() []byte {
	isJoined := map[string]bool{}
	var join func(name string) []byte
	join = func(name string) []byte {
		if isJoined[name] {
			return nil
		}
		isJoined[name] = true
		return importLine().ReplaceAllFunc(readStatic(name), func(line []byte) []byte {
			return join(string(importLine().FindSubmatch(line)[1]))
		})
	}
	return join("dashboard.js")
}

// staticFolder is the address of the staticFiles. It changes with them, so a browser may keep them.
var staticFolder = sync.OnceValue(func() string {
	hash := crc32.NewIEEE()
	for _, name := range slices.Sorted(maps.Keys(staticFiles())) {
		hash.Write(staticFiles()[name])
	}
	return fmt.Sprintf("/static/%08x", hash.Sum32())
})

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, found := staticFiles()[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// sendHTML compresses a large page, such as a chart of many runs.
func sendHTML(w http.ResponseWriter, r *http.Request, status int, html *bytes.Buffer) {
	const largePage = 64 << 10
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	if html.Len() < largePage || !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.WriteHeader(status)
		_, _ = html.WriteTo(w) // fails only if the browser has gone
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	w.WriteHeader(status)
	compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
	_, _ = html.WriteTo(compressor)
	_ = compressor.Close()
}
