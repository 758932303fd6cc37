package web

import (
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/lists"
)

// A sweepPage shows one block of a sweep. Its comparison, figures and runs take longer, so they come as parts.
type sweepPage struct {
	frame
	Sweep     *database.Sweep
	IsRunning bool
	Tabs      []tab
	Ranking   ranking
	Advice    []string // for a block without a ranked config
	Look      look
	Latest    []slot // the curves of the latest runs
	Runs      string // the address of a part

	// The rest is set only if the block has a ranked config.
	Verdict  *verdict
	HasFront bool
	Report   string
	Parallel *slot
	Brushes  []chip
	Overview []slot
	Slices   []slot
	Menus    []menu
	Compare  string // the address of a part
	Details  []slot
}

func (p *sweepPage) fill(v *visit) error {
	p.Title = v.get("name")
	p.Look = v.look()
	problem, err := p.fillSweep(v)
	if err != nil || problem == nil {
		return err
	}
	p.Runs = v.part("runs", tableNames, "sweep", p.Sweep.Name)
	p.Ranking = v.rankingOf(problem)
	if p.Ranking.NeedsGoal {
		return nil
	}
	identities, err := v.identities()
	if err != nil {
		return err
	}
	if len(identities) == 0 {
		if v.get("metric") == "" { // which one ranks may be open until a run has ended
			p.Ranking = ranking{}
		}
		return p.fillLatest(v)
	}
	b := v.choose(identities)
	p.Tabs = tabsOf(identities, b)
	p.Ranking = v.rankingOf(b.Problems[len(b.Problems)-1])
	if p.IsRunning || b.Ranked == 0 {
		if err := p.fillLatest(v); err != nil {
			return err
		}
	}
	if b.Ranked == 0 {
		return p.explainUnranked(v, b)
	}
	p.Verdict, err = verdictOf(v.ctx, v.reader, b, p.IsRunning)
	p.fillParts(v, b)
	return err
}

// fillSweep returns the sweep's latest problem, or nil if it has none yet. It ranks while the runs are counted.
func (p *sweepPage) fillSweep(v *visit) (*database.Problem, error) {
	problems, unknown := v.reader.Problems(v.ctx, database.Filter{Sweep: v.get("name")})
	name := v.get("name")
	var latest *database.Problem
	if len(problems) > 0 {
		latest = problems[len(problems)-1]
		name = latest.Sweep
	}
	var sweeps []database.Sweep
	wait := v.aside(func(r *database.Reader) (err error) {
		sweeps, err = r.Sweeps(v.ctx, name)
		return err
	})
	if latest != nil && v.get("name") != "" {
		v.prepareBlock()
	}
	err := wait()
	switch {
	case err != nil:
		return nil, err
	case v.get("name") == "":
		return nil, badRequest("choose a sweep in the list of sweeps")
	case len(sweeps) == 0:
		return nil, unknown
	}
	p.Sweep = &sweeps[0]
	p.IsRunning = p.Sweep.Status == record.Running
	return latest, nil
}

func (p *sweepPage) explainUnranked(v *visit, b *analysis.Block) error {
	if p.IsRunning { // whatever is missing may still come
		return nil
	}
	advice, err := b.Advice(v.ctx, v.reader)
	if err != nil {
		return err
	}
	p.Advice = answer.Advice(advice)
	return b.WhyUnranked()
}

// latestCharts is the most metrics that the latest runs get a chart for here.
const latestCharts = 6

func (p *sweepPage) fillLatest(v *visit) error {
	ids, err := v.reader.LatestRuns(p.Sweep.Name, analysis.MaxLines)
	if err != nil {
		return err
	}
	runs, err := v.findRuns(textsOf(ids))
	if err != nil {
		return err
	}
	metrics, err := v.metricsOf(runs)
	for _, metric := range metrics[:min(len(metrics), latestCharts)] {
		p.Latest = append(p.Latest, v.curvesSlot(runs, metric))
	}
	p.Look.Keys = figure.RunKeys(runs)
	return err
}

func textsOf(ids []int64) []string {
	var texts []string
	for _, id := range ids {
		texts = append(texts, fmt.Sprint(id))
	}
	return texts
}

// overviewKinds are the figures that come before the slices.
var overviewKinds = []string{"pareto", "progress", "importance"}

func (p *sweepPage) fillParts(v *visit, b *analysis.Block) {
	figureSlot := func(kind string, kept []string, pairs ...any) slot {
		address := v.part("figure", slices.Concat(rankingNames, kept), append(pairs, "kind", kind)...)
		return slot{Address: address, Kind: kind}
	}
	p.Report = link("/report",
		"name", p.Sweep.Name, "metric", v.get("metric"), "goal", v.get("goal"), "at", v.get("at"))
	p.Runs = v.part("runs", slices.Concat(rankingNames, tableNames, []string{"brush"}))
	p.Brushes = v.brushChips(b)
	for _, kind := range figure.KindsFor(b) {
		switch {
		case kind == "parallel":
			p.Parallel = new(figureSlot(kind, []string{"brush"}))
		case kind == "slice":
			for _, name := range b.VaryingNames() {
				p.Slices = append(p.Slices, figureSlot(kind, []string{"brush"}, "x", name))
			}
		case slices.Contains(overviewKinds, kind):
			p.Overview = append(p.Overview, figureSlot(kind, nil))
		case kind == "curves": // to these, y would name a metric
			p.Details = append(p.Details, figureSlot(kind, []string{"by", "from", "to"}))
		default:
			p.Details = append(p.Details, figureSlot(kind, figure.OptionsOf[kind]))
		}
	}
	p.HasFront = b.HasFront()
	if p.HasFront {
		p.fillFrontAxes(b, figureSlot)
		return
	}
	names := b.VaryingNames()
	p.Menus = []menu{
		newMenu("by", "Compare by", "automatic", names, v.get("by")),
		newMenu("x", "x axis", "automatic", names, v.get("x")),
		newMenu("y", "Heatmap's y axis", "automatic", names, v.get("y")),
	}
	if isComparable(b, v.get("by")) {
		p.Compare = v.part("compare", append([]string{"by"}, rankingNames...), "running", p.IsRunning)
	}
}

// fillFrontAxes shows the front in each pair of metrics, and its slices in each metric.
func (p *sweepPage) fillFrontAxes(b *analysis.Block, figureSlot func(string, []string, ...any) slot) {
	metrics := lists.Distinct(b.Objectives.Metrics())
	p.Overview = nil
	for i, y := range metrics {
		for _, x := range metrics[i+1:] {
			p.Overview = append(p.Overview, figureSlot("pareto", nil, "x", x, "y", y))
		}
	}
	p.Slices = nil
	for _, metric := range b.Objectives.Optimized().Metrics() {
		for _, name := range b.VaryingNames() {
			p.Slices = append(p.Slices, figureSlot("slice", []string{"brush"}, "x", name, "y", metric))
		}
	}
}
