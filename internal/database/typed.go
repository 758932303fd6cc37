package database

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// This file turns a condition on what a table of runs shows into SQL on the view runs.

// conditionToken matches a text, a name in backticks, a number, or a name that may hold dots.
var conditionToken = words.Pattern("'[^']*'|(`[^`]*`)+|" + `\d[\w.]*|[\pL_][\pL\d_.]*`)

var errPlaceholder = input.Errorf("write the value itself in place of ?, :name, @name or $name")

// Condition returns the Where for a condition in which a parameter, metric or tag may stand by its name alone, or as
// params.NAME, final.NAME or tags.NAME. Its errors speak only of what was typed.
func (r *Reader) Condition(ctx context.Context, typed string) (string, error) {
	if strings.Trim(typed, "; \t\r\n") == "" {
		return "", nil
	}
	where, err := oneStatement(typed)
	if err != nil {
		return "", err
	}
	names := sync.OnceValues(func() (Names, error) { return r.Names(ctx, Filter{}) })
	for {
		err := r.checkCondition(where)
		if err == nil {
			return asShown(where), nil
		}
		name, isUnknown := strings.CutPrefix(err.Error(), "no such column: ")
		if !isUnknown {
			return "", ExplainSQL(typed, blameQuery(typed, err))
		}
		known, err := names()
		if err != nil {
			return "", err
		}
		expanded := known.quoteOddNames(where)
		if expanded == where {
			expanded = replaceName(where, name, known.sqlFor(name))
		}
		if expanded == where {
			return "", r.unknownName(name, known)
		}
		where = expanded
	}
}

// checkCondition tries it bare first, where no error can be about our brackets.
func (r *Reader) checkCondition(where string) error {
	for _, text := range []string{where, "(" + where + ")"} {
		statement, err := r.conn.Prepare(`SELECT 1 FROM runs WHERE ` + text)
		if err != nil {
			return err
		}
		placeholders := statement.NumInput()
		if err := statement.Close(); err != nil {
			return err
		}
		if placeholders > 0 {
			return errPlaceholder
		}
	}
	return nil
}

// replaceName leaves the condition as it is if there is no SQL for the name.
func replaceName(where, name, sql string) string {
	return conditionToken().ReplaceAllStringFunc(where, func(token string) string {
		if sql != "" && (token == name || token == "`"+strings.ReplaceAll(name, "`", "``")+"`") {
			return sql
		}
		return token
	})
}

// quoteOddNames lets a name such as train/loss stand as it is, where SQL would see a division.
func (n Names) quoteOddNames(where string) string {
	var odd []string
	for _, name := range slices.Concat(n.Params, n.Metrics, n.Tags) {
		if first := conditionToken().FindString(name); first != "" && first != name && strings.Contains(where, name) {
			odd = append(odd, regexp.QuoteMeta(name))
		}
	}
	if odd == nil {
		return where
	}
	tokens, err := regexp.Compile(strings.Join(odd, "|") + "|" + conditionToken().String())
	if err != nil { // a name is not valid UTF-8
		return where
	}
	tokens.Longest()
	return tokens.ReplaceAllStringFunc(where, func(token string) string {
		if slices.Contains(odd, regexp.QuoteMeta(token)) && !strings.ContainsAny(token, "`'") {
			return "`" + token + "`"
		}
		return token
	})
}

func (n Names) sqlFor(name string) string {
	find := func(prefix string, names []string) (string, bool) {
		if slices.Contains(names, name) {
			return name, true
		}
		bare, hasPrefix := strings.CutPrefix(name, prefix)
		return bare, hasPrefix && slices.Contains(names, bare)
	}
	if param, ok := find("params.", n.Params); ok {
		return "(" + byKey("params", param) + ")"
	}
	if metric, ok := find("final.", n.Metrics); ok {
		return lastValue(metric, "NULL")
	}
	if tag, ok := find("tags.", n.Tags); ok {
		return "CAST(" + byKey("tags", tag) + " AS TEXT)" // so that the tag '1' equals 1
	}
	return ""
}

// lastValue is the SQL for a metric's last value, also while the run goes on.
func lastValue(metric, otherwise string) string {
	return `coalesce(iif(final IS NULL, (SELECT last FROM series WHERE run_id = runs.id AND name = ` +
		sqlText(metric) + `), ` + byKey("final", metric) + `), ` + otherwise + `)`
}

// asShown lets some columns mean the values that a table shows. The view has losses only for completed runs, and
// parameters only if the sweep set them.
func asShown(where string) string {
	if strings.Contains(strings.ToLower(where), "select") { // the names may then be another table's
		return where
	}
	for _, metric := range []string{"loss", "val_loss"} {
		where = replaceName(where, metric, lastValue(metric, "runs."+metric))
	}
	for _, name := range []string{"optimizer", "lr", "batch_size", "epochs"} {
		where = replaceName(where, name, "("+byKey("params", name)+")")
	}
	return where
}

func (r *Reader) unknownName(name string, known Names) error {
	columns, err := r.conn.columnsOf("runs")
	if err != nil {
		return err
	}
	valid := slices.Concat(known.Params, known.Metrics, known.Tags, columns)
	return input.Errorf("%w (if it is text, write %s)",
		words.Unknown("parameter, metric, tag or column", name, valid), sqlText(name))
}

// ExplainSQL rewords those of SQLite's errors that do not say what in the typed text is wrong.
func ExplainSQL(typed string, err error) error {
	if !input.IsError(err) {
		return err
	}
	const shownEnd = 40
	text := []rune(strings.TrimSpace(typed))
	end := string(text[max(len(text)-shownEnd, 0):])
	switch message := err.Error(); {
	case message == "incomplete input":
		return input.Errorf("something is missing after “%s”", end)
	case strings.HasPrefix(message, `unrecognized token: "'`):
		return input.Errorf("a quote is not closed in “%s”", end)
	case strings.HasPrefix(message, "not enough args"):
		return errPlaceholder
	}
	return err
}
