package database

import (
	"context"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/record"
)

// freshSeedsFrom is far above the seeds that a count gives, and well within what any library takes.
const freshSeedsFrom = 1_000_000

// A Race is a problem's race as it stands: today's leaders, with the runs that were made to confirm them.
type Race struct {
	race.Race
	// Entrants holds the configs without their runs, best first.
	Entrants []record.Config

	firstSeed int64
	runs      map[race.Trial]raceRun
}

type raceRun struct {
	*record.Run
	loss float64
}

// Run returns a trial's run. If it is not stored, it is a new one without an ID.
func (r *Race) Run(trial race.Trial) *record.Run {
	if stored, ok := r.runs[trial]; ok {
		return stored.Run
	}
	return &record.Run{Seed: r.firstSeed + int64(trial.Seed), Status: record.Pending}
}

func (r *Race) loss(trial race.Trial) (loss float64, ended bool) {
	run, ok := r.runs[trial]
	return run.loss, ok && run.Status != record.Pending && run.Status != record.Running
}

// Race returns a problem's race, for a caller that has its ranking. leaders gives the IDs of the n best configs.
// The race is nil if the problem has had none, or no config is ranked.
func (r *Reader) Race(ctx context.Context, problem int64, leaders func(n int) []int64) (*Race, error) {
	return r.conn.race(ctx, problem, func(size int) (string, any) { return `id` + inList, jsonOf(leaders(size)) })
}

// Race is as for a Reader, among the configs that have the same seeds as one of them, the peer.
func (c *Claim) Race(problem, peer int64) (*Race, error) {
	const peers = `(problem_id, seeds) = (SELECT problem_id, seeds FROM config WHERE id = ?1)`
	var found *Race
	err := c.db.look(func() error {
		var err error
		found, err = c.db.conn.race(context.Background(), problem, func(int) (string, any) { return peers, peer })
		return err
	})
	if found != nil {
		for i, entrant := range found.Entrants {
			found.Entrants[i].Params = c.params.unmask(entrant.Params)
		}
	}
	return found, err
}

// candidates gives the SQL, with its one argument, for configs among which a field of some size is found.
type candidates func(size int) (condition string, arg any)

func (c *conn) race(ctx context.Context, problem int64, among candidates) (*Race, error) {
	terms, err := c.first(`SELECT runs, first_seed, objectives FROM race JOIN problem ON id = problem_id WHERE id = ?`,
		problem)
	if err != nil || terms == nil {
		return nil, err
	}
	var resolved objective.List
	if err := terms.decode(2, &resolved); err != nil {
		return nil, err
	}
	r := &Race{firstSeed: terms.int(1), runs: map[race.Trial]raceRun{}}
	r.Runs = int(terms.int(0))
	r.Loss = r.loss
	if len(resolved) == 0 || r.Runs < race.MinRuns {
		return nil, errMalformed
	}
	if err := c.readEntrants(ctx, r, among, resolved[0]); err != nil || r.Entrants == nil {
		return nil, err
	}
	return r, c.readRaceRuns(ctx, r, resolved[0])
}

func (c *conn) readEntrants(ctx context.Context, r *Race, among candidates, o objective.Objective) error {
	size := race.FieldSize(r.Runs)
	condition, arg := among(size)
	query := `SELECT id, params, score, runs FROM config WHERE ` + condition + ` AND score IS NOT NULL
		ORDER BY score * ?2, params LIMIT ?3`
	args := []any{arg, o.Loss(1), int64(size)}
	return c.each(ctx, query, args, func(config row) error {
		r.Entrants = append(r.Entrants, record.Config{ID: config.int(0), Params: config.text(1)})
		r.SearchLosses = append(r.SearchLosses, o.Loss(config.float(2)))
		r.SearchSeeds = int(config.int(3))
		return nil
	})
}

func (c *conn) readRaceRuns(ctx context.Context, r *Race, o objective.Objective) error {
	var ids []int64
	for _, entrant := range r.Entrants {
		ids = append(ids, entrant.ID)
	}
	query := `SELECT ` + runColumns + `, entrant.key, r.score
		FROM json_each(?) entrant CROSS JOIN run r ON r.config_id = entrant.value WHERE r.purpose = 'confirm'`
	return c.each(ctx, query, []any{jsonOf(ids)}, func(found row) error {
		run, rest := readRun(found)
		trial := race.Trial{Entrant: int(rest.int(0)), Seed: int(run.Seed - r.firstSeed)}
		r.runs[trial] = raceRun{Run: run, loss: o.Loss(rest.float(1))}
		return nil
	})
}

// SetRace stores how many runs a problem's race may make, and gives it seeds that no run of the search has.
func (c *Claim) SetRace(problem int64, runs int) error {
	return c.db.change(func() error {
		taken, err := column[int64](c.db.conn, `SELECT DISTINCT r.seed FROM config c
			CROSS JOIN run r ON r.config_id = c.id
			WHERE c.problem_id = ? AND r.seed >= ? AND r.purpose != 'confirm' ORDER BY 1`,
			problem, int64(freshSeedsFrom))
		if err != nil {
			return err
		}
		first := int64(freshSeedsFrom)
		for _, seed := range taken {
			if seed >= first && seed < first+race.SeedSpan {
				first = seed + 1
			}
		}
		return c.db.conn.exec(`INSERT OR REPLACE INTO race VALUES (?, ?, ?)`, problem, int64(runs), first)
	})
}

// ReclaimSeeds ends a problem's race if the search has come to use any of its seeds, which are then no longer fresh.
// The runs with those seeds become the search's.
func (c *Claim) ReclaimSeeds(problem int64, seeds []int64) error {
	if seeds[len(seeds)-1] < freshSeedsFrom {
		return nil
	}
	return c.db.change(func() error {
		overlaps := `DELETE FROM race WHERE problem_id = ?2
			AND EXISTS (SELECT 1 FROM json_each(?1) WHERE value >= first_seed AND value < first_seed + ?3)`
		if err := c.db.conn.exec(overlaps, jsonOf(seeds), problem, int64(race.SeedSpan)); err != nil {
			return err
		}
		configs, err := column[int64](c.db.conn, `UPDATE run SET purpose = 'search' WHERE seed`+inList+`
			AND purpose = 'confirm' AND config_id IN (SELECT id FROM config WHERE problem_id = ?2) RETURNING config_id`,
			jsonOf(seeds), problem)
		if err != nil {
			return err
		}
		return c.db.refresh(map[int64][]int64{problem: configs})
	})
}

// RaceRuns returns the runs of a problem's races, past and present, that have a status.
func (c *Claim) RaceRuns(problem int64, status record.Status) ([]*record.Run, error) {
	var runs []*record.Run
	err := c.db.look(func() error {
		runs = nil
		query := `SELECT ` + runColumns + ` FROM race CROSS JOIN config c USING (problem_id)
			CROSS JOIN run r ON r.config_id = c.id WHERE problem_id = ? AND r.purpose = 'confirm' AND r.status = ?`
		return c.db.conn.each(context.Background(), query, []any{problem, string(status)}, func(found row) error {
			run, _ := readRun(found)
			runs = append(runs, run)
			return nil
		})
	})
	return runs, err
}

// AddRaceRuns stores the runs that have no ID yet as runs that confirm their configs, and gives them one.
func (c *Claim) AddRaceRuns(configs []*record.Config) error {
	return c.db.change(func() error { return c.db.addRuns(configs, "confirm") })
}

// FilesOf returns the paths of the files that a run left in its folder, and that folder.
func (r *Reader) FilesOf(ctx context.Context, run int64) (folder string, paths []string, err error) {
	query := `SELECT uid, path FROM run JOIN files ON run_id = id WHERE id = ? ORDER BY path`
	err = r.conn.each(ctx, query, []any{run}, func(file row) error {
		folder = r.Folder(file.text(0))
		paths = append(paths, file.text(1))
		return nil
	})
	return folder, paths, err
}
