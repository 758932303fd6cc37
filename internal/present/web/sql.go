package web

import (
	"bytes"
	"errors"
	"net/http"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/output"
)

const (
	shownRows    = 1000
	shownBytes   = 4 << 20
	downloadRows = 1_000_000
	// A download is gathered first, so that one past a limit is an error and never a short file.
	downloadMiB = 128
)

var errLimit = errors.New("the result is too large")

// A limitedSink passes rows on until there are too many, or they hold too much.
type limitedSink struct {
	database.Sink
	rowsLeft  int
	bytesLeft int
}

func (l *limitedSink) Row(values []any) error {
	l.rowsLeft--
	for _, value := range values {
		l.bytesLeft -= sizeAsText(value)
	}
	if l.rowsLeft < 0 || l.bytesLeft < 0 {
		return errLimit
	}
	return l.Sink.Row(values)
}

// sizeAsText estimates the bytes that a cell takes once it is written.
func sizeAsText(value any) int {
	const anyCell = 12
	switch value := value.(type) {
	case string:
		return anyCell + len(value)
	case []byte:
		return anyCell + 2*len(value) // in hexadecimal
	}
	return anyCell
}

// An sqlPage answers the user's own query.
type sqlPage struct {
	frame
	Views  []database.View
	Result *answer.Table
	Cut    bool // the result has more rows
}

func (p *sqlPage) fill(v *visit) error {
	p.Title = "SQL"
	views, err := database.Views()
	if err != nil {
		return err
	}
	p.Views = views
	if strings.TrimSpace(v.get("q")) == "" {
		return nil
	}
	var result database.Result
	err = v.reader.Query(v.ctx, &limitedSink{Sink: &result, rowsLeft: shownRows, bytesLeft: shownBytes}, v.get("q"))
	p.Cut = errors.Is(err, errLimit)
	if err != nil && !p.Cut {
		return database.ExplainSQL(v.get("q"), err)
	}
	p.Result = &answer.Table{Columns: result.Names, Rows: result.Rows}
	return nil
}

// serveCSV answers the user's own query as a file.
func serveCSV(v *visit, w http.ResponseWriter, _ *http.Request) error {
	var file bytes.Buffer
	writer := output.New(&file, "csv", false)
	sink := &limitedSink{Sink: writer, rowsLeft: downloadRows, bytesLeft: downloadMiB << 20}
	err := v.reader.Query(v.ctx, sink, v.get("q"))
	if errors.Is(err, errLimit) {
		return badRequest("a download has a limit of %d rows and %d MiB; `sweep sql --format csv` has none",
			downloadRows, downloadMiB)
	}
	if err := errors.Join(database.ExplainSQL(v.get("q"), err), writer.Close()); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	setDownload(w, "query.csv")
	_, _ = file.WriteTo(w) // fails only if the browser has gone
	return nil
}
