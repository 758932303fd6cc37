package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// A menu is a control that sets one name in the address.
type menu struct {
	Name    string
	Label   string
	Clears  string // the names, between spaces, whose values belonged to the earlier choice
	Options []option
}

type option struct {
	Value, Text string
	IsChosen    bool
}

// newMenu takes a text for the empty value, or "" for a menu without one. The chosen value is always among the
// options, so that the control agrees with what is shown.
func newMenu(name, label, empty string, values []string, chosen string) menu {
	m := menu{Name: name, Label: label}
	if empty != "" {
		m.Options = []option{{Text: empty, IsChosen: chosen == ""}}
	}
	for _, value := range lists.Distinct(append(slices.Clone(values), chosen)) {
		if value != "" {
			m.Options = append(m.Options, option{Value: value, Text: value, IsChosen: value == chosen})
		}
	}
	return m
}

// A ranking holds the controls that say how a sweep is ranked.
type ranking struct {
	Menus     []menu
	NeedsGoal bool // the metric's name does not say which way is better
	Warning   string
}

// rankingOf takes the problem that is shown, or any if none is.
func (v *visit) rankingOf(problem *database.Problem) ranking {
	own := problem.Objectives.Optimized()
	metric := v.get("metric")
	metrics := sortedDistinct(slices.Concat(problem.Reported, own.Metrics()))
	at := analysis.Final
	if own[0].AtBest {
		at = analysis.Best
	}
	atMenu := newMenu("at", "Value", "", []string{"final", "best"}, cmp.Or(v.get("at"), string(at)))

	allMetrics := ""
	if len(own) > 1 {
		allMetrics = "all its metrics"
	} else {
		metric = cmp.Or(metric, own[0].Metric)
	}
	metricMenu := newMenu("metric", "Rank by", allMetrics, metrics, metric)
	metricMenu.Clears = "goal brush page sort desc"
	if metric == "" {
		return ranking{Menus: []menu{metricMenu, atMenu}}
	}

	usual := string(objective.GoalOf(metric))
	if place := slices.Index(own.Metrics(), metric); place >= 0 {
		usual = string(own[place].Goal)
	}
	goal := cmp.Or(v.get("goal"), usual)
	r := ranking{NeedsGoal: goal == ""}
	prompt := ""
	if r.NeedsGoal {
		prompt = "choose…"
	}
	r.Menus = []menu{metricMenu, newMenu("goal", "Goal", prompt, []string{"minimize", "maximize"}, goal), atMenu}
	if usual != "" && goal != usual {
		r.Warning = fmt.Sprintf("The usual goal for %s is to %s it, so this puts the worst first.", metric, usual)
	}
	return r
}

// A tab leads to one block of a sweep.
type tab struct {
	Name      string
	Change    string
	IsShown   bool
	IsEarlier bool // than the sweep's data and seeds
}

func tabsOf(identities []analysis.Identity, shown *analysis.Block) []tab {
	var tabs []tab
	for _, id := range identities {
		tabs = append(tabs, tab{
			Name:      tabName(id, identities),
			Change:    change("block", id.FirstConfig, "x", "", "y", "", "by", "", "brush", "", "page", "", "col", ""),
			IsShown:   id.Block == shown,
			IsEarlier: !id.IsCurrent && identities[0].IsCurrent,
		})
	}
	return tabs
}

// tabName adds to a block's subject what tells it from the others that have the same.
func tabName(id analysis.Identity, all []analysis.Identity) string {
	b := id.Block
	var seedsDiffer, elseDiffers bool
	for _, other := range all {
		if other.Block != b && other.Block.Subject() == b.Subject() {
			sameSeeds := slices.Equal(other.Seeds, id.Seeds)
			seedsDiffer = seedsDiffer || !sameSeeds
			elseDiffers = elseDiffers || sameSeeds
		}
	}
	name := b.Subject()
	if seedsDiffer {
		name += ", " + seedsName(id.Seeds)
	}
	if elseDiffers {
		name += fmt.Sprintf(", version %d", b.Problems[len(b.Problems)-1].Version)
	}
	return name
}

func seedsName(seeds []int64) string {
	n := len(seeds)
	switch {
	case n == 1:
		return fmt.Sprint("seed ", seeds[0])
	case n > 2 && seeds[n-1]-seeds[0] == int64(n-1):
		return fmt.Sprintf("seeds %d to %d", seeds[0], seeds[n-1])
	}
	return "seeds " + words.List(strings.Fields(strings.Trim(fmt.Sprint(seeds), "[]")))
}
