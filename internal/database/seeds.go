package database

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// This file decides which tracked runs are one config with several seeds.

// placeTracked gives a tracked run its seed and its config, both from its parameters. It shares the config with runs
// that differ only in their seed, once it has a result. So a crash, or a run under way, unranks no others.
func (db *DB) placeTracked(run *activeRun) error {
	found, err := db.conn.first(`SELECT r.status, r.config_id, o.logged, o.command, o.code
		FROM run r LEFT JOIN origin o ON o.run_id = r.id WHERE r.id = ?`, run.id)
	if err != nil {
		return err
	}
	var command []string
	if err := found.decode(3, &command); err != nil {
		return err
	}
	status := record.Status(found.text(0))
	params := param.FromJSON(found.text(2))
	arguments := withoutParams(command, params)
	seed, hasSeed := takeSeed(params)
	var signature any
	if hasSeed && (status == record.Completed || status == record.Diverged) {
		shared := jsonOf([]any{run.problem, params.JSON(), arguments, found.text(4)})
		signature = fmt.Sprintf("%.12x", sha256.Sum256([]byte(shared)))
	}
	before := found.int(1)
	run.config, err = db.configFor(run, before, seed, signature)
	if err != nil {
		return err
	}
	err = db.conn.exec(`UPDATE config SET params = ?, signature = ? WHERE id = ?`, params.JSON(), signature, run.config)
	if err != nil {
		return err
	}
	err = db.conn.exec(`UPDATE run SET config_id = ?, seed = ? WHERE id = ?`, run.config, seed, run.id)
	if err != nil {
		return err
	}
	if err := db.deleteEmptyConfigs([]int64{before}); err != nil {
		return err
	}
	if before == run.config && (status == record.Running || status == record.Pending) {
		return nil // a config is summed up only once one of its runs has ended
	}
	return db.refresh(map[int64][]int64{run.problem: {before, run.config}})
}

// configFor returns the oldest config of the signature that lacks the seed. Failing that, it is the run's present one
// if it has that to itself, or else a new one.
func (db *DB) configFor(run *activeRun, present, seed int64, signature any) (int64, error) {
	found, err := db.conn.first(`SELECT coalesce(
		(SELECT min(id) FROM config c WHERE signature = ?1
			AND NOT EXISTS (SELECT 1 FROM run WHERE config_id = c.id AND seed = ?2 AND id != ?3)),
		(SELECT ?4 WHERE NOT EXISTS (SELECT 1 FROM run WHERE config_id = ?4 AND id != ?3)))`,
		signature, seed, run.id, present)
	if err != nil {
		return 0, err
	}
	if found[0] != nil {
		return found.int(0), nil
	}
	config := &record.Config{Params: "{}"}
	err = db.addConfigs(run.problem, []*record.Config{config}, maskedParams)
	return config.ID, err
}

var seedName = words.Pattern(`(?i)(^|[-_./])(seed|random[-_]?(seed|state)|seed[-_]everything)$`)

// takeSeed removes the run's seed from its parameters. That is the whole number called seed, or else the only one
// with a name such as random_seed.
func takeSeed(params param.Values) (seed int64, ok bool) {
	var names []string
	for name, value := range params {
		x, isNumber := value.(float64)
		if !isNumber || x != math.Trunc(x) || math.Abs(x) >= 1<<53 || !seedName().MatchString(name) {
			continue
		}
		if name == "seed" {
			names = []string{name}
			break
		}
		names = append(names, name)
	}
	if len(names) != 1 {
		return 0, false
	}
	seed = int64(params.Float(names[0]))
	delete(params, names[0])
	return seed, true
}

// withoutParams returns the words of a command that gave no parameter, such as the script and a file to train on.
func withoutParams(command []string, params param.Values) []string {
	var rest []string
	for i := 0; i < len(command); i++ {
		word := command[i]
		name, _, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		value, isParam := params[name]
		switch {
		case !isParam || !joined && !strings.HasPrefix(word, "-"):
			rest = append(rest, word)
		case !joined && i+1 < len(command) && scalar.FromText(command[i+1]) == value:
			i++
		}
	}
	return rest
}
