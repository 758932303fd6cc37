package database

import (
	"context"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/words"
)

// This file lists what a database holds, as far as an import needs that to tell what is new.
// In the source's inventory, a twin is the same thing in the database that it goes into.

type listedSweep struct {
	id                   int64
	uid, name, createdAt string
	tracked, claimed     bool
	problems             []*listedProblem
	twin                 *listedSweep
}

type listedProblem struct {
	id                               int64
	task, data, fingerprint, command string
	sweep                            *listedSweep
	configs                          []*listedConfig
	twin                             *listedProblem
}

type listedConfig struct {
	id      int64
	params  string
	problem *listedProblem
	runs    []*listedRun
	twin    *listedConfig
}

type listedRun struct {
	id, seed                int64
	uid, startedAt, endedAt string
	status                  record.Status
	config                  *listedConfig
	twin                    *listedRun
}

func (r *listedRun) hasEnded() bool { return r.status != record.Pending && r.status != record.Running }

func (r *listedRun) sweep() *listedSweep { return r.config.problem.sweep }

// hasFolder is false for the run of a built-in task.
func (r *listedRun) hasFolder() bool { return r.sweep().tracked || r.config.problem.command != "" }

// An inventory has each list in the order of the ids.
type inventory struct {
	sweeps []*listedSweep
	runs   []*listedRun
}

// inventory lists a schema: main, or one that is attached. It leaves out rows whose parent is missing.
func (c *conn) inventory(ctx context.Context, schema string) (*inventory, error) {
	all := &inventory{}
	sweeps := map[int64]*listedSweep{}
	problems := map[int64]*listedProblem{}
	configs := map[int64]*listedConfig{}
	addSweep := func(r row) {
		s := &listedSweep{
			id: r.int(0), uid: r.text(1), name: r.text(2), createdAt: r.text(3),
			tracked: r.text(4) == TrackMethod, claimed: r[5] != nil,
		}
		sweeps[s.id] = s
		all.sweeps = append(all.sweeps, s)
	}
	addProblem := func(r row) {
		if s := sweeps[r.int(1)]; s != nil {
			p := &listedProblem{
				id: r.int(0), sweep: s, task: r.text(2), data: r.text(3), fingerprint: r.text(4), command: r.text(5),
			}
			problems[p.id] = p
			s.problems = append(s.problems, p)
		}
	}
	addConfig := func(r row) {
		if p := problems[r.int(1)]; p != nil {
			config := &listedConfig{id: r.int(0), problem: p, params: r.text(2)}
			configs[config.id] = config
			p.configs = append(p.configs, config)
		}
	}
	addRun := func(r row) {
		if config := configs[r.int(1)]; config != nil {
			run := &listedRun{
				id: r.int(0), config: config, uid: r.text(2), seed: r.int(3),
				status: record.Status(r.text(4)), startedAt: r.text(5), endedAt: r.text(6),
			}
			config.runs = append(config.runs, run)
			all.runs = append(all.runs, run)
		}
	}
	for _, table := range []struct {
		name, columns string
		add           func(row)
	}{
		{name: "sweep", columns: "id, uid, name, created_at, method, owner_id", add: addSweep},
		{name: "problem", columns: "id, sweep_id, task, data, fingerprint, command", add: addProblem},
		{name: "config", columns: "id, problem_id, params", add: addConfig},
		{name: "run", columns: "id, config_id, uid, seed, status, started_at, ended_at", add: addRun},
	} {
		query := `SELECT ` + table.columns + ` FROM ` + schema + `.` + table.name + ` ORDER BY id`
		// Watching a context slows each row down.
		err := c.each(context.WithoutCancel(ctx), query, nil, func(r row) error {
			table.add(r)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return all, ctx.Err()
}

// uidSuffix stands between a uid and the number that an import adds where the uid is taken.
const uidSuffix = "x"

var validUID = words.Pattern(`^[a-z0-9]{1,40}/[0-9]{1,20}(` + uidSuffix + `[0-9]{1,20})?$`)

// originalUID returns a uid without what imports have added.
func originalUID(uid string) string {
	if suffix := strings.LastIndex(uid, uidSuffix); suffix > strings.Index(uid, "/") {
		return uid[:suffix]
	}
	return uid
}

// identity names a sweep or a tracked run in any database. The token in a uid of format 1 is that of the file, so two
// copies of one file give the same uid to different things. The time at which each began tells those apart.
func identity(uid, began string) string {
	if strings.Index(uid, "/") == tokenLength {
		return originalUID(uid)
	}
	return originalUID(uid) + " " + began
}
