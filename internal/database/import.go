package database

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/support/input"
)

// Every import first makes a private database in the current format, and then merges that in one transaction.

const codeConstraint resultCode = 19

// Imported says what an import has done.
type Imported struct {
	Added   int // runs
	Updated int // runs that were here, and have since got further in the source
	Known   int // runs that were here, and stay as they are
	Rivals  int // those of the known runs that have another start's result in the source
	Tags    int // added to runs that were here
	// LeftOut counts what is not a plain file, or is a link that leads out of its run's folder.
	LeftOut int
	// Sweeps are those that were added.
	Sweeps []ImportedSweep
}

// An ImportedSweep has another Name than it had in its source if that was taken.
type ImportedSweep struct{ Name, SourceName string }

// Import copies in all that another of our databases has and this one lacks, with the runs' files, or else nothing.
func (db *DB) Import(ctx context.Context, source *Source) (Imported, error) {
	imported, err := db.importFrom(ctx, filesOf(source.conn.path), source.copyTo)
	if hasCode(err, codeError, codeConstraint) { // its tables are not as ours, or its rows break their rules
		err = input.Errorf("%s is damaged: %s", source.conn.path, err.Error())
	}
	return imported, err
}

// importFrom merges the database that write makes at a path.
func (db *DB) importFrom(ctx context.Context, files Files, write func(path string) error) (result Imported, err error) {
	stage, err := db.newStage(files)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, db.change(stage.clear)) }()
	path := filepath.Join(stage.folder, "source.db")
	if err := write(path); err != nil {
		return result, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&immutable=1",
	}
	if err := db.look(func() error { return db.conn.exec(`ATTACH ? AS source`, address.String()) }); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, db.look(func() error { return db.conn.exec(`DETACH source`) })) }()

	if err := db.stageEarly(ctx, stage); err != nil {
		return result, err
	}
	err = db.change(func() error {
		if err := db.releaseDead(); err != nil {
			return err
		}
		m, err := db.newMerge(ctx)
		if err != nil {
			return err
		}
		result, err = m.run(stage)
		return err
	})
	return result, err
}

// stageEarly copies the files that will probably be needed, so that other writers need not wait for that.
func (db *DB) stageEarly(ctx context.Context, stage *stage) error {
	if !stage.hasSourceFiles() {
		return nil
	}
	var m *merge
	err := db.look(func() error {
		var err error
		m, err = db.newMerge(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return stage.copy(ctx, m.wanted)
}

// A merge brings the attached database into this one.
type merge struct {
	db           *DB
	ctx          context.Context
	theirs, ours *inventory
	wanted       []*listedRun
	result       Imported

	takenUIDs map[string]bool
	lastIDs   map[string]int64 // by table
	// problems holds our problems that get runs. It is true for those whose scores must be worked out again.
	problems map[int64]bool
}

func (db *DB) newMerge(ctx context.Context) (*merge, error) {
	theirs, err := db.conn.inventory(ctx, "source")
	if err != nil {
		return nil, err
	}
	ours, err := db.conn.inventory(ctx, "main")
	if err != nil {
		return nil, err
	}
	findTwins(theirs, ours)
	m := &merge{db: db, ctx: ctx, theirs: theirs, ours: ours, problems: map[int64]bool{}}
	for _, run := range theirs.runs {
		if !validUID().MatchString(run.uid) {
			return nil, input.Errorf("the source is damaged: %q is no name for the folder of run %d", run.uid, run.id)
		}
		if run.isWanted() {
			m.wanted = append(m.wanted, run)
		}
		m.count(run)
	}
	return m, nil
}

func (m *merge) count(run *listedRun) {
	switch {
	case run.twin == nil:
		m.result.Added++
	case run.isWanted():
		m.result.Updated++
	default:
		m.result.Known++
		if run.isRival() {
			m.result.Rivals++
		}
	}
}

// run makes the changes, inside the caller's transaction.
func (m *merge) run(stage *stage) (Imported, error) {
	for _, run := range m.wanted {
		if twin := run.sweep().twin; twin != nil && twin.claimed {
			return Imported{}, fmt.Errorf("the sweep %q is running; stop it first", twin.name)
		}
	}
	if err := stage.copy(m.ctx, m.wanted); err != nil {
		return Imported{}, err
	}
	copies, err := m.copyRows()
	if err != nil {
		return Imported{}, err
	}
	if err := m.derive(copies); err != nil {
		return Imported{}, err
	}
	if err := stage.moveIn(copies); err != nil {
		return Imported{}, err
	}
	m.result.LeftOut = stage.leftOut
	return m.result, m.ctx.Err()
}

// derive works out again what depends on the runs that were here before.
func (m *merge) derive(copies []runCopy) error {
	var left []int64
	for _, c := range copies {
		if !c.from.sweep().tracked {
			continue
		}
		if err := m.db.placeTracked(&activeRun{id: c.id, problem: c.problem}); err != nil {
			return err
		}
		if c.from.twin != nil {
			left = append(left, c.from.twin.config.id)
		}
	}
	if err := m.db.deleteEmptyConfigs(left); err != nil {
		return err
	}
	for problem, isStale := range m.problems {
		if !isStale {
			continue
		}
		if err := m.db.forgetUnreported(problem); err != nil {
			return err
		}
		s, err := m.db.conn.scorerOf(problem)
		if err != nil {
			return err
		}
		if err := m.db.rescore(s); err != nil {
			return err
		}
	}
	return nil
}
