package web

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

const (
	shownRows    = 1000
	shownBytes   = 4 << 20
	downloadRows = 1_000_000
	// A download is gathered first, so that one past a limit is an error and never a short file.
	downloadBytes = 128 << 20
)

var errLimit = errors.New("the result is too large")

// limited passes rows on until there are too many, or they hold too much.
type limited struct {
	store.Sink
	rows, bytes int
}

func (l *limited) Row(values []any) error {
	for _, value := range values {
		switch l.bytes -= 12; value := value.(type) {
		case string:
			l.bytes -= len(value)
		case []byte:
			l.bytes -= 2 * len(value)
		}
	}
	if l.rows--; l.rows < 0 || l.bytes < 0 {
		return errLimit
	}
	return l.Sink.Row(values)
}

func sqlView(v *visit) (map[string]any, error) {
	views, err := store.Views(v)
	data := map[string]any{"Title": "SQL", "Views": views}
	if strings.TrimSpace(v.get("q")) == "" || err != nil {
		return data, err
	}
	var result store.Result
	err = v.reader.Query(v, &limited{&result, shownRows, shownBytes}, v.get("q"))
	if data["Cut"] = errors.Is(err, errLimit); err != nil && data["Cut"] == false {
		return data, err
	}
	data["Result"] = analysis.Table{Columns: result.Names, Rows: result.Rows}
	return data, nil
}

func (d *dashboard) download(w http.ResponseWriter, r *http.Request) {
	var file bytes.Buffer
	writer := output.New(&file, "csv", false)
	err := d.visit(r, func(v *visit) error {
		return v.reader.Query(v, &limited{writer, downloadRows, downloadBytes}, v.get("q"))
	})
	if errors.Is(err, errLimit) {
		err = sweep.InputError{Err: fmt.Errorf("a download has a limit of %d rows and %d MiB; `sweep sql --format csv` has none", downloadRows, downloadBytes>>20)}
	}
	if err = errors.Join(err, writer.Close()); err != nil {
		http.Error(w, err.Error(), max(statusOf(err), http.StatusBadRequest))
		return
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="query.csv"`)
	_, _ = file.WriteTo(w) // the browser has gone
}
