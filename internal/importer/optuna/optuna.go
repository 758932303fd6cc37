// Package optuna reads the studies in an SQLite file of Optuna 3 or 4.
package optuna

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/lists"
)

// Method is that of an imported study, until a sweep file continues it.
const Method = "optuna"

// A Study is one of Optuna's.
type Study struct {
	Name string
	// Objectives are called value, or value_0 and so on, unless the study names them.
	Objectives objective.List

	attributes map[string]string
	trials     []*trial
	params     parameters
}

// Holds reports whether a file has Optuna's tables.
func Holds(ctx context.Context, source *database.Source) (bool, error) {
	tables := 0
	err := source.Each(ctx, `SELECT 1 FROM sqlite_schema WHERE name IN ('studies', 'trials')`, func([]any) error {
		tables++
		return nil
	})
	return tables == 2, err
}

// A row holds the values of a query. Its getters return a zero value for another type.
type row []any

func (r row) int(i int) int64 {
	n, _ := r[i].(int64)
	return n
}

func (r row) text(i int) string {
	text, _ := r[i].(string)
	return text
}

func (r row) float(i int) float64 {
	x, isFloat := r[i].(float64)
	if !isFloat {
		return math.NaN()
	}
	return x
}

// value reads a number and the column after it, in which Optuna notes what SQL cannot hold.
func (r row) value(i int) float64 {
	switch r.text(i + 1) {
	case "INF_POS":
		return math.Inf(1)
	case "INF_NEG":
		return math.Inf(-1)
	}
	return r.float(i)
}

// A reader puts studies together from the rows of each table.
type reader struct {
	all     []*Study
	studies map[int64]*Study
	trials  map[int64]*trial
}

// Read returns all studies of a file.
func Read(ctx context.Context, source *database.Source) ([]*Study, error) {
	if err := checkVersion(ctx, source); err != nil {
		return nil, err
	}
	r := &reader{studies: map[int64]*Study{}, trials: map[int64]*trial{}}
	const ofStudies = ` JOIN studies USING (study_id)`
	const ofTrials = ` JOIN trials USING (trial_id)` + ofStudies
	for _, table := range []struct {
		query string
		add   func(row) error
	}{
		{query: `SELECT study_id, study_name FROM studies ORDER BY study_id`, add: r.addStudy},
		{
			query: `SELECT study_id, direction FROM study_directions` + ofStudies + ` ORDER BY objective`,
			add:   r.addGoal,
		},
		{
			query: `SELECT study_id, value_json FROM study_system_attributes` + ofStudies +
				` WHERE key = 'study:metric_names'`,
			add: r.addMetricNames,
		},
		{query: `SELECT study_id, key, value_json FROM study_user_attributes` + ofStudies, add: r.addStudyAttribute},
		{
			query: `SELECT trial_id, study_id, number, state,
				CAST(datetime_start AS TEXT), CAST(datetime_complete AS TEXT)
				FROM trials` + ofStudies + ` ORDER BY trial_id`,
			add: r.addTrial,
		},
		{
			query: `SELECT trial_id, param_name, param_value, distribution_json FROM trial_params` + ofTrials +
				` ORDER BY param_id`,
			add: r.addParam,
		},
		{query: `SELECT trial_id, objective, value, value_type FROM trial_values` + ofTrials, add: r.addValue},
		{
			query: `SELECT trial_id, step, intermediate_value, intermediate_value_type
				FROM trial_intermediate_values` + ofTrials + ` ORDER BY trial_id, step`,
			add: r.addIntermediate,
		},
		{query: `SELECT trial_id, key, value_json FROM trial_user_attributes` + ofTrials, add: r.addTrialAttribute},
	} {
		if err := source.Each(ctx, table.query, func(values []any) error { return table.add(values) }); err != nil {
			return nil, err
		}
	}
	for _, s := range r.all {
		if err := s.nameObjectives(); err != nil {
			return nil, err
		}
	}
	return r.all, nil
}

func checkVersion(ctx context.Context, source *database.Source) error {
	isCurrent := false
	query := `SELECT 1 FROM pragma_table_info('trial_values') WHERE name = 'value_type'`
	err := source.Each(ctx, query, func([]any) error {
		isCurrent = true
		return nil
	})
	if err == nil && !isCurrent {
		return input.Errorf("the file is from before Optuna 3; run `optuna storage upgrade` on a copy, and import that")
	}
	return err
}

func (r *reader) addStudy(found row) error {
	s := &Study{Name: found.text(1), attributes: map[string]string{}}
	r.studies[found.int(0)] = s
	r.all = append(r.all, s)
	return nil
}

func (r *reader) addGoal(found row) error {
	s := r.studies[found.int(0)]
	goal := objective.Goal(strings.ToLower(found.text(1)))
	if goal != objective.Minimize && goal != objective.Maximize {
		return s.errorf("has the unknown direction %q", found.text(1))
	}
	s.Objectives = append(s.Objectives, objective.Objective{Goal: goal})
	return nil
}

func (r *reader) addMetricNames(found row) error {
	s := r.studies[found.int(0)]
	var names []string
	if err := json.Unmarshal([]byte(found.text(1)), &names); err != nil {
		return s.errorf("has unreadable metric names: %w", err)
	}
	return s.NameMetrics(names)
}

// NameMetrics gives each objective a name.
func (s *Study) NameMetrics(names []string) error {
	if len(names) != len(s.Objectives) || len(lists.Distinct(names)) != len(names) || slices.Contains(names, "") {
		return s.errorf("needs a metric's name for each objective, and has %d", len(s.Objectives))
	}
	for i, name := range names {
		s.Objectives[i].Metric = name
	}
	return nil
}

func (s *Study) nameObjectives() error {
	switch {
	case len(s.Objectives) == 0:
		return s.errorf("has no direction")
	case s.Objectives[0].Metric != "":
	case len(s.Objectives) == 1:
		s.Objectives[0].Metric = objective.Unnamed
	default:
		for i := range s.Objectives {
			s.Objectives[i].Metric = fmt.Sprint(objective.Unnamed, "_", i)
		}
	}
	return nil
}

func (r *reader) addStudyAttribute(found row) error {
	r.studies[found.int(0)].attributes[found.text(1)] = attributeText(found.text(2))
	return nil
}

// attributeText is a string's own text, and the JSON of anything else.
func attributeText(valueJSON string) string {
	var text string
	if !strings.HasPrefix(valueJSON, `"`) || json.Unmarshal([]byte(valueJSON), &text) != nil {
		return valueJSON
	}
	return text
}

func (s *Study) errorf(format string, args ...any) error {
	return input.Errorf("the study %q %w", s.Name, fmt.Errorf(format, args...))
}
