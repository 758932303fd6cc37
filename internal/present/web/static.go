package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

// This file keeps pages quick through a slow tunnel.

// staticFolder is the address of the scripts and style sheets. It changes with them, so a browser may keep them.
var staticFolder = sync.OnceValue(func() string {
	hash := crc32.NewIEEE()
	names, _ := fs.Glob(files, "static/*") // the pattern is valid
	for _, name := range names {
		text, _ := files.ReadFile(name) // it is embedded
		hash.Write(text)
	}
	return fmt.Sprintf("/static/%08x", hash.Sum32())
})

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	http.ServeFileFS(w, r, files, "static/"+r.PathValue("name"))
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
