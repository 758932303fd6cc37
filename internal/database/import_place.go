package database

import (
	"fmt"
	"strings"
)

// This file gives each wanted run its place here: a sweep, a problem, a config, an id and a uid.

// A runCopy is a run of the source, and what it becomes here.
type runCopy struct {
	from                *listedRun
	id, config, problem int64
	uid                 string
}

// placeRuns adds the sweeps and problems that are missing, and notes the configs in config_map.
func (m *merge) placeRuns() ([]runCopy, error) {
	m.takenUIDs = map[string]bool{}
	for _, run := range m.ours.runs {
		m.takenUIDs[run.uid] = true
	}
	m.lastIDs = map[string]int64{}
	for _, table := range []string{"config", "run"} {
		last, err := m.db.conn.lastID(table)
		if err != nil {
			return nil, err
		}
		m.lastIDs[table] = last
	}
	if err := m.addProblems(); err != nil {
		return nil, err
	}
	configs := m.db.bulk(`INSERT INTO temp.config_map VALUES ROWS`, 3)
	copies := make([]runCopy, len(m.wanted))
	for i, run := range m.wanted {
		config, isNew := m.configOf(run)
		if isNew {
			if err := configs.add(config.id, run.config.id, config.problem.id); err != nil {
				return nil, err
			}
		}
		copies[i] = runCopy{
			from: run, id: m.idOf(run), config: config.id, problem: config.problem.id, uid: m.uidOf(run),
		}
	}
	return copies, configs.flush()
}

// addProblems keeps their order, so that a program's latest version stays the latest.
func (m *merge) addProblems() error {
	needed := map[*listedProblem]bool{}
	for _, run := range m.wanted {
		if run.twin == nil {
			needed[run.config.problem] = true
		} else {
			m.problems[run.twin.config.problem.id] = true
		}
	}
	for _, s := range m.theirs.sweeps {
		wasHere := s.twin != nil
		for _, p := range s.problems {
			if !needed[p] {
				continue
			}
			if err := m.ensureProblem(p); err != nil {
				return err
			}
			if err := m.copyRace(p); err != nil {
				return err
			}
			m.problems[p.twin.id] = wasHere
		}
	}
	return nil
}

func (m *merge) ensureProblem(p *listedProblem) error {
	if p.twin != nil {
		return nil
	}
	if err := m.ensureSweep(p.sweep); err != nil {
		return err
	}
	data, err := m.dataName(p)
	if err != nil {
		return err
	}
	insert, err := m.db.conn.copyStatement("problem", map[string]string{
		"id":       "NULL",
		"sweep_id": "?2",
		"data":     "?3",
		"version": `iif(s.version IS NULL, NULL, max(s.version,
			(SELECT coalesce(max(version), 0) + 1 FROM main.problem WHERE sweep_id = ?2 AND task = s.task)))`,
	})
	if err != nil {
		return err
	}
	added, err := m.db.conn.first(insert+` FROM source.problem s WHERE s.id = ?1 RETURNING id`,
		p.id, p.sweep.twin.id, nullIfEmpty(data))
	if err != nil {
		return err
	}
	p.twin = &listedProblem{id: added.int(0)}
	return nil
}

// dataName keeps one name from standing for two sets of data.
func (m *merge) dataName(p *listedProblem) (string, error) {
	claim := Claim{db: m.db}
	return claim.dataName(ProblemKey{Task: p.task, Data: withoutNumber(p.data), Fingerprint: p.fingerprint})
}

// withoutNumber turns churn.csv#2 into churn.csv.
func withoutNumber(name string) string {
	base, isNumbered := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "#")
	if !isNumbered {
		return name
	}
	return base
}

func (m *merge) ensureSweep(s *listedSweep) error {
	if s.twin != nil {
		return nil
	}
	name, err := m.freeInSweep("name", s.name, withoutNumber(s.name)+"#")
	if err != nil {
		return err
	}
	uid, err := m.freeInSweep("uid", s.uid, originalUID(s.uid)+uidSuffix)
	if err != nil {
		return err
	}
	changes := map[string]string{"id": "NULL", "uid": "?2", "name": "?3", "owner_id": "NULL"}
	insert, err := m.db.conn.copyStatement("sweep", changes)
	if err != nil {
		return err
	}
	added, err := m.db.conn.first(insert+` FROM source.sweep s WHERE s.id = ?1 RETURNING id`, s.id, uid, name)
	if err != nil {
		return err
	}
	s.twin = &listedSweep{id: added.int(0)}
	m.result.Sweeps = append(m.result.Sweeps, ImportedSweep{Name: name, SourceName: s.name})
	return nil
}

// freeInSweep returns the value if no sweep has it in the column, and otherwise the prefix with a number.
func (m *merge) freeInSweep(column, value, prefix string) (string, error) {
	for n := 2; ; n++ {
		taken, err := m.db.conn.first(`SELECT 1 FROM main.sweep WHERE `+column+` = ?`, value)
		if err != nil || taken == nil {
			return value, err
		}
		value = fmt.Sprint(prefix, n)
	}
}

// configOf gives a tracked run a config of its own, until placeTracked finds its other seeds.
func (m *merge) configOf(run *listedRun) (config *listedConfig, isNew bool) {
	if run.config.twin != nil {
		return run.config.twin, false
	}
	config = &listedConfig{id: m.nextID("config"), problem: run.config.problem.twin}
	if run.twin != nil {
		config.problem = run.twin.config.problem
	}
	if !run.sweep().tracked {
		run.config.twin = config
	}
	return config, true
}

func (m *merge) nextID(table string) int64 {
	m.lastIDs[table]++
	return m.lastIDs[table]
}

func (m *merge) idOf(run *listedRun) int64 {
	if run.twin != nil {
		return run.twin.id
	}
	return m.nextID("run")
}

// uidOf keeps the run's uid unless another run has it, or its folder is in use. So no file is ever overwritten, and
// those of a run that is replaced can stay until the import is committed.
func (m *merge) uidOf(run *listedRun) string {
	isFree := func(uid string) bool {
		if m.takenUIDs[uid] && (run.twin == nil || run.twin.uid != uid) {
			return false
		}
		return !run.hasFolder() || !exists(m.db.Folder(uid)) && !exists(m.db.Log(uid))
	}
	uid := run.uid
	for n := 2; !isFree(uid); n++ {
		uid = fmt.Sprint(originalUID(run.uid), uidSuffix, n)
	}
	m.takenUIDs[uid] = true
	return uid
}
