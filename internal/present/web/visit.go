package web

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// timeLimit bounds every request, since the user's SQL can be part of any.
const timeLimit = 10 * time.Second

// A visit is one request, with its own reader.
type visit struct {
	ctx    context.Context
	path   string // of the database
	reader *database.Reader
	cache  *blockCache
	query  url.Values
	began  time.Time
	// identities loads them once, so that all of an answer is of the same blocks.
	identities func() ([]analysis.Identity, error)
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
	v := &visit{ctx: ctx, path: d.path, reader: reader, cache: &d.cache, query: r.URL.Query(), began: time.Now()}
	v.identities = sync.OnceValues(v.loadIdentities)
	err = read(v)
	if err != nil && ctx.Err() != nil {
		return badRequest("this took longer than the limit of %s; `sweep sql` has none", timeLimit)
	}
	return err
}

// aside starts to read with another reader, while the visit goes on. The function that it returns waits for that.
func (v *visit) aside(read func(*database.Reader) error) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		reader, err := database.Read(v.ctx, v.path)
		if err == nil {
			err = errors.Join(read(reader), reader.Close())
		}
		done <- err
	}()
	return func() error { return <-done }
}

func badRequest(format string, args ...any) error {
	return input.Error{Err: fmt.Errorf(format, args...)}
}

// get returns a value from the address, or "".
func (v *visit) get(name string) string { return v.query.Get(name) }

// count returns a number from the address, or 0 if it has none that could be a count.
func (v *visit) count(name string) int {
	const most = 1 << 30 // keeps products from overflowing
	n, _ := strconv.Atoi(v.get(name))
	return min(max(n, 0), most)
}

// part returns the address of a part, with the values of some names from this one. Pairs are given as to link.
func (v *visit) part(name string, kept []string, pairs ...any) string {
	query := url.Values{}
	for _, name := range kept {
		if v.query.Has(name) {
			query[name] = v.query[name]
		}
	}
	return address("/part/"+name, query, pairs)
}

// change is what a control tells the script to set in the address. An empty value takes its name out.
func change(pairs ...any) string { return withPairs(url.Values{}, pairs).Encode() }

// link makes an address from a path and pairs of names and values. It leaves out empty values.
func link(path string, pairs ...any) string { return address(path, url.Values{}, pairs) }

func withPairs(query url.Values, pairs []any) url.Values {
	for pair := range slices.Chunk(pairs, 2) {
		name := fmt.Sprint(pair[0])
		if values, isList := pair[1].([]string); isList {
			query[name] = values
		} else {
			query.Set(name, fmt.Sprint(pair[1]))
		}
	}
	return query
}

func address(path string, query url.Values, pairs []any) string {
	query = withPairs(query, pairs)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return len(values) == 0 || values[0] == "" })
	target := url.URL{Path: path, RawQuery: query.Encode()}
	return target.String()
}

// prose sets what stands between backticks as code.
func prose(text string) template.HTML {
	escaped := template.HTMLEscapeString(text)
	return template.HTML(quotedCode().ReplaceAllString(escaped, "<code>$1</code>"))
}

var quotedCode = words.Pattern("`([^`]+)`")

func setDownload(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// sortedDistinct sorts names and drops repeats.
func sortedDistinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
