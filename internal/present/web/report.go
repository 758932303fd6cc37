package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/lists"
)

// A report is one page that needs no server, no script and no other file.
type report struct {
	Title    string
	Made     string
	Style    template.CSS
	Sweeps   []database.Sweep
	Scope    string // the flags that chose and ranked the runs
	Sections []reportSection
}

// A reportSection is about one block.
type reportSection struct {
	Title       string
	Unranked    string // why it has no winner
	Verdict     *verdict
	Comparisons []comparison
	Figures     []reportFigure
	Config      []fact // all of the winner's parameters
	Origin      []fact // of its first run
	Files       []fact // the text of each sweep file, by its name
}

// A reportFigure is drawn twice, since the report cannot ask for the width of its reader's screen.
type reportFigure struct {
	Kind         string
	Wide, Narrow *chart
}

// Widths in pixels.
const (
	reportWidth     = 1040
	reportHalfWidth = 496
	phoneWidth      = 332
)

// Report returns the results of some blocks as one HTML file. The scope is the flags that chose them, or "".
func Report(ctx context.Context, r *database.Reader, blocks []*analysis.Block, by, scope string) ([]byte, error) {
	page := report{Made: time.Now().UTC().Format("2 January 2006, 15:04 UTC"), Scope: scope}
	page.Style = template.CSS(joinStyles(reportStyles))
	var names []string
	for _, b := range blocks {
		for _, problem := range b.Problems {
			names = append(names, problem.Sweep)
		}
	}
	names = lists.Distinct(names)
	page.Title = strings.Join(names, ", ")
	for _, name := range names {
		sweeps, err := r.Sweeps(ctx, name)
		if err != nil {
			return nil, err
		}
		page.Sweeps = append(page.Sweeps, sweeps...)
	}
	if err := page.fillSections(ctx, r, blocks, by); err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, "report", page)
	return html.Bytes(), err
}

// fillSections goes sweep by sweep, and starts each with its current data and seeds.
func (page *report) fillSections(ctx context.Context, r *database.Reader, blocks []*analysis.Block, by string) error {
	for _, sweep := range page.Sweeps {
		isOfOther := func(b *analysis.Block) bool { return b.Problems[0].Sweep != sweep.Name }
		identities, err := analysis.Identify(ctx, r, slices.DeleteFunc(slices.Clone(blocks), isOfOther))
		if err != nil {
			return err
		}
		for i, t := range tabsOf(identities, nil) {
			b := identities[i].Block
			section, err := page.sectionOf(ctx, r, b, by)
			if err != nil {
				return err
			}
			section.Title = t.Name + strings.TrimPrefix(answer.Title(b), b.Subject())
			if t.IsEarlier && !b.HasEarlierData() { // of earlier data, the title has said so
				section.Title += ", from an earlier start"
			}
			page.Sections = append(page.Sections, section)
		}
	}
	return nil
}

func (page *report) sectionOf(
	ctx context.Context, r *database.Reader, b *analysis.Block, by string,
) (reportSection, error) {
	s := reportSection{Files: sweepFilesOf(b)}
	if b.Ranked == 0 {
		s.Unranked = b.WhyUnranked().Error()
		return s, nil
	}
	if _, err := b.Grouping(by); err != nil {
		return s, err
	}
	var err error
	s.Verdict, err = verdictOf(ctx, r, b, false)
	if err != nil {
		return s, err
	}
	if page.isRunning(b) {
		s.Verdict.Heading = "Best so far"
	}
	if err := s.fillOrigin(ctx, r); err != nil {
		return s, err
	}
	if isComparable(b, by) {
		s.Comparisons, err = comparisonsOf(ctx, r, b, by)
		if err != nil {
			return s, err
		}
	}
	s.dropLinks()
	return s, s.fillFigures(ctx, r, b, by)
}

func (page *report) isRunning(b *analysis.Block) bool {
	return slices.ContainsFunc(page.Sweeps, func(s database.Sweep) bool {
		isOfBlock := slices.ContainsFunc(b.Problems, func(p *database.Problem) bool { return p.Sweep == s.Name })
		return isOfBlock && s.Status == record.Running
	})
}

func sweepFilesOf(b *analysis.Block) []fact {
	var texts []fact
	for _, problem := range b.Problems {
		if problem.Spec != "" {
			texts = append(texts, fact{Name: filepath.Base(problem.Path), Value: problem.Spec})
		}
	}
	return lists.Distinct(texts)
}

// originFacts are those of a run that it takes to make it again.
var originFacts = []string{
	"sweep", "task", "data", "version", "seed", "command", "git_commit", "git_dirty", "code", "started_at",
}

func (s *reportSection) fillOrigin(ctx context.Context, r *database.Reader) error {
	run, err := r.Run(ctx, s.Verdict.Run)
	if err != nil {
		return err
	}
	facts, err := answer.Facts(ctx, r, run)
	for _, row := range facts.Rows {
		f := fact{Name: fmt.Sprint(row[0]), Value: fmt.Sprint(row[1])}
		name, isParam := strings.CutPrefix(f.Name, paramKind+".")
		switch {
		case isParam:
			s.Config = append(s.Config, fact{Name: name, Value: f.Value})
		case f.Name == "git_dirty" && f.Value != "0":
			s.Origin = append(s.Origin, fact{Name: "uncommitted changes", Value: "yes, so the commit alone may differ"})
		case f.Name != "git_dirty" && slices.Contains(originFacts, f.Name):
			s.Origin = append(s.Origin, f)
		}
	}
	if run.Text("git_commit") == "" {
		s.Origin = append(s.Origin, fact{Name: "git_commit", Value: "none was recorded"})
	}
	return err
}

// dropLinks takes out those to the pages of runs, which the reader does not have.
func (s *reportSection) dropLinks() {
	s.Verdict.Run = 0
	s.Verdict.Leaders.Runs = nil
	for i := range s.Comparisons {
		s.Comparisons[i].Table.Runs = nil
	}
}

func (s *reportSection) fillFigures(ctx context.Context, r *database.Reader, b *analysis.Block, by string) error {
	for _, kind := range lists.LeadingFirst(append([]string{"parallel"}, overviewKinds...), figure.KindsFor(b)) {
		xs := []string{""}
		if kind == "slice" {
			xs = b.VaryingNames()
		}
		width := reportHalfWidth
		if kind == "parallel" {
			width = reportWidth
		}
		for _, x := range xs {
			f, err := figure.New(ctx, r, b, kind, figure.Options{X: x, By: by})
			if errors.Is(err, figure.ErrNothing) {
				continue
			}
			if err != nil {
				return err
			}
			s.Figures = append(s.Figures, reportFigure{
				Kind:   kind,
				Wide:   chartOf(f, kind, width).withoutSubject(b),
				Narrow: chartOf(f, kind, phoneWidth),
			})
		}
	}
	return nil
}

// serveReport sends that of the sweep which the address names, as its page ranks it.
func serveReport(v *visit, w http.ResponseWriter, _ *http.Request) error {
	identities, err := v.identities()
	if err != nil {
		return err
	}
	var blocks []*analysis.Block
	for _, id := range identities {
		blocks = append(blocks, id.Block)
	}
	if _, err := analysis.Answerable(blocks); err != nil {
		return err
	}
	html, err := Report(v.ctx, v.reader, blocks, "", "")
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	setDownload(w, blocks[0].Problems[0].Sweep+".html")
	_, _ = w.Write(html) // fails only if the browser has gone
	return nil
}
