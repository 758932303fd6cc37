package database

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// A scorer works out the statuses and scores of one problem's runs and configs. The stored ones come from it,
// and so do those for a query with another objective.
type scorer struct {
	problem          int64
	tracked, builtIn bool
	asked, resolved  objective.List
	reported         []string
	isReported       map[string]bool // made when it is first needed
}

func (c *conn) scorerOf(problem int64) (*scorer, error) {
	found, err := c.first(`SELECT s.method = ?, s.objectives, p.objectives, p.reported, p.data IS NOT NULL
		FROM problem p JOIN sweep s ON s.id = p.sweep_id WHERE p.id = ?`, TrackMethod, problem)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, errMalformed
	}
	s := &scorer{problem: problem, tracked: found.bool(0), builtIn: found.bool(4)}
	for i, target := range []any{&s.asked, &s.resolved, &s.reported} {
		if err := found.decode(1+i, target); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// resolve returns the objectives that follow from the reported names. A built-in task's test rows are there to check
// the winner, so they choose it only if the user asks for that.
func (s *scorer) resolve() objective.List {
	names := s.reported
	if s.builtIn && s.asked[0].Metric == "" {
		isOfTestRows := func(name string) bool { return strings.HasPrefix(name, "test_") }
		names = slices.DeleteFunc(slices.Clone(names), isOfTestRows)
	}
	return s.asked.Resolve(names)
}

func (s *scorer) noteReported(series []record.Accumulator) {
	if s.isReported == nil {
		s.isReported = map[string]bool{}
		for _, name := range s.reported {
			s.isReported[name] = true
		}
	}
	for i := range series {
		if name := series[i].Name(); series[i].Points() > 0 && !s.isReported[name] {
			s.isReported[name] = true
			s.reported = append(s.reported, name)
		}
	}
}

// A runScore is what one run gives its config.
type runScore struct {
	objective.Verdict
	seed  int64
	value float64 // NaN unless the run completed, and its metric is there and beyond doubt
	best  float64 // the value, if it were taken at the run's best
}

func (s *scorer) score(end record.End, summary record.Summary) runScore {
	judge := s.asked.Judge
	if s.tracked {
		judge = s.asked.JudgeTracked
	}
	score := runScore{Verdict: judge(end, summary), value: math.NaN(), best: math.NaN()}
	if score.Status == record.Completed && score.Doubt == "" {
		stats, _ := summary.Find(s.resolved[0].Metric)
		score.value = s.resolved[0].Score(stats)
		score.best = s.resolved[0].Best(stats).Value
	}
	return score
}

// Counts counts runs.
type Counts struct{ Runs, Diverged, Pruned int }

// Add adds other counts.
func (c *Counts) Add(other Counts) {
	c.Runs += other.Runs
	c.Diverged += other.Diverged
	c.Pruned += other.Pruned
}

// A configScore sums up a config's runs.
type configScore struct {
	// seeds is the same for configs that can be compared.
	seeds string
	value float64 // the mean, which is NaN if any run's value is
	best  float64 // likewise
	Counts
}

// sum takes a config's runs in the order of their seeds.
func (s *scorer) sum(runs []runScore) configScore {
	sum := configScore{seeds: s.seedsOf(runs), Counts: Counts{Runs: len(runs)}}
	for _, run := range runs {
		sum.value += run.value
		sum.best += run.best
		switch run.Status {
		case record.Diverged:
			sum.Diverged++
		case record.Pruned:
			sum.Pruned++
		}
	}
	sum.value /= float64(len(runs))
	sum.best /= float64(len(runs))
	return sum
}

// seedsOf names a set of seeds. People pick those of tracked runs freely, so there only their number counts.
func (s *scorer) seedsOf(runs []runScore) string {
	first := runs[0].seed
	last := runs[len(runs)-1].seed
	switch {
	case s.tracked && len(runs) == 1:
		return "0-0" // as a program without seeds, with which it may share a task
	case s.tracked:
		return fmt.Sprint("any ", len(runs))
	case last-first < int64(len(runs)):
		return strconv.FormatInt(first, 10) + "-" + strconv.FormatInt(last, 10)
	}
	seeds := make([]string, len(runs))
	for i, run := range runs {
		seeds[i] = fmt.Sprint(run.seed)
	}
	return strings.Join(seeds, ",")
}

// A storedRun is a run as a scorer needs it.
type storedRun struct {
	id, config, seed int64
	purpose          string
	end              record.End // with no outcome if it has not ended
	summary          record.Summary
}

// eachStoredRun visits runs r of configs c by config and seed, with those of their series s that are asked for.
func (c *conn) eachStoredRun(ctx context.Context, runs, series string, args []any, visit func(*storedRun) error) error {
	query := `SELECT r.id, c.id, r.seed, r.purpose, r.outcome, r.outcome_error, ` + statsColumns + `
		FROM config c CROSS JOIN run r INDEXED BY run_of_config ON r.config_id = c.id
		LEFT JOIN series s ON s.run_id = r.id AND (` + series + `)
		WHERE ` + runs + ` ORDER BY c.id, r.seed`
	var run *storedRun
	err := c.each(ctx, query, args, func(r row) error {
		if run != nil && run.id != r.int(0) {
			if err := visit(run); err != nil {
				return err
			}
			run = nil
		}
		if run == nil {
			end := record.End{Outcome: record.Outcome(r.text(4)), Error: r.text(5)}
			run = &storedRun{id: r.int(0), config: r.int(1), seed: r.int(2), purpose: r.text(3), end: end}
		}
		if r[6] == nil {
			return nil
		}
		stats, err := readStats(r[6:])
		run.summary = append(run.summary, stats)
		return err
	})
	if err != nil || run == nil {
		return err
	}
	return visit(run)
}
