package database

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/secret"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// This file keeps passwords, keys and tokens out of the database.

// environmentSecrets returns a masker that knows those which a program inherits, and may repeat in an error.
func environmentSecrets() *secret.Masker {
	secrets := &secret.Masker{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		secrets.Named(name, value)
	}
	return secrets
}

// maskEvent leaves alone what the event points to, which its sender may still be using.
func (db *DB) maskEvent(event *record.Event) {
	if event.Origin != nil {
		origin := *event.Origin
		origin.Command = db.secrets.Command(origin.Command)
		event.Origin = &origin
	}
	if len(event.Logged) > 0 {
		event.Logged = db.secrets.Params(event.Logged)
	}
	if event.End != nil && event.End.Error != "" {
		end := *event.End
		end.Error = db.secrets.Text(end.Error)
		event.End = &end
	}
}

// secretParams translates between the values in a sweep file and their masks. Outside the database a config has the
// real ones, so no runner has to know of masks.
type secretParams struct{ masks, values map[namedValue]any }

type namedValue struct {
	name  string
	value any
}

func secretParamsOf(spec *sweepfile.Spec) secretParams {
	s := secretParams{masks: map[namedValue]any{}, values: map[namedValue]any{}}
	for _, entry := range spec.AllEntries() {
		for _, value := range entry.Values {
			if mask := secret.Param(entry.Name, value); mask != value {
				s.masks[namedValue{name: entry.Name, value: value}] = mask
				s.values[namedValue{name: entry.Name, value: mask}] = value
			}
		}
	}
	return s
}

func (s secretParams) mask(params string) string { return translate(params, s.masks) }

// unmask keeps the masks of values that the file no longer has. It does not describe their configs.
func (s secretParams) unmask(params string) string { return translate(params, s.values) }

func translate(params string, table map[namedValue]any) string {
	if len(table) == 0 {
		return params
	}
	values := param.FromJSON(params)
	for name, value := range values {
		if other, ok := table[namedValue{name: name, value: value}]; ok {
			values[name] = other
		}
	}
	return values.JSON()
}

// maskedParams masks parameters that come from no sweep file at hand.
func maskedParams(params string) string {
	values := param.FromJSON(params)
	masked := param.Values{}
	for name, value := range values {
		masked[secret.Text(name)] = secret.Param(name, value)
	}
	if maps.Equal(values, masked) {
		return params
	}
	return masked.JSON()
}

// maskStored masks what a release that knew nothing of secrets has written.
func (db *DB) maskStored() error {
	// By the time the errors' turn comes, this has met the secrets that they may repeat.
	var met secret.Masker
	params := func(text string) string {
		for name, value := range param.FromJSON(text) {
			met.Param(name, value)
		}
		return maskedParams(text)
	}
	for _, c := range []maskedColumn{
		{table: "sweep", name: "spec", mask: sweepfile.MaskedText},
		{table: "problem", name: "spec", mask: sweepfile.MaskedText},
		{table: "problem", name: "command", mask: commandMask(secret.Command)},
		{table: "config", name: "params", mask: params, only: ofPrograms},
		{table: "origin", name: "logged", mask: params},
		{table: "origin", name: "command", mask: commandMask(met.Command)},
		{table: "run", name: "outcome_error", mask: met.Text},
		{table: "run", name: "error", mask: met.Text},
	} {
		if err := db.maskColumn(c); err != nil {
			return err
		}
	}
	return db.maskStoredTags(&met)
}

// ofPrograms leaves out the configs of built-in tasks on data, which are many and hold no secret.
const ofPrograms = ` AND problem_id IN (SELECT id FROM problem WHERE data IS NULL)`

type maskedColumn struct {
	table, name string
	only        string // a further condition
	mask        func(string) string
}

func commandMask(mask func([]string) []string) func(string) string {
	return func(text string) string {
		var command []string
		if json.Unmarshal([]byte(text), &command) != nil {
			return text
		}
		return jsonOf(mask(command))
	}
}

func (db *DB) maskColumn(c maskedColumn) error {
	changed := map[int64]string{}
	query := `SELECT rowid, ` + c.name + ` FROM ` + c.table + ` WHERE ` + c.name + ` NOTNULL` + c.only
	err := db.conn.each(context.Background(), query, nil, func(r row) error {
		if masked := c.mask(r.text(1)); masked != r.text(1) {
			changed[r.int(0)] = masked
		}
		return nil
	})
	if err != nil {
		return err
	}
	for id, masked := range changed {
		if err := db.conn.exec(`UPDATE `+c.table+` SET `+c.name+` = ? WHERE rowid = ?`, masked, id); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) maskStoredTags(met *secret.Masker) error {
	var changed [][]any
	err := db.conn.each(context.Background(), `SELECT run_id, name, value FROM tag`, nil, func(r row) error {
		if masked := met.Named(r.text(1), r.text(2)); masked != r.text(2) {
			changed = append(changed, []any{r.int(0), r.text(1), masked})
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, tag := range changed {
		if err := db.conn.exec(`REPLACE INTO tag VALUES (?, ?, ?)`, tag...); err != nil {
			return err
		}
	}
	return nil
}
