package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/record"
)

// A runPage shows one run.
type runPage struct {
	frame
	Run     *database.Run
	Failure string
	Gallery gallery
	Groups  []factGroup
	Tags    []fact
	Note    string
	// These are addresses of parts. Only a program's run has them.
	Files, Log string
	IsRunning  bool
}

type factGroup struct {
	Title string
	Facts []fact
}

// addSourced sets a value apart from its source, since one printed line often gives many.
func (g *factGroup) addSourced(f fact) {
	f.Value, f.Source, _ = strings.Cut(f.Value, ", ")
	if last := len(g.Facts) - 1; last >= 0 && g.Facts[last].Source == f.Source {
		g.Facts[last].Source = ""
	}
	g.Facts = append(g.Facts, f)
}

// noteTag is the tag that holds free text.
const noteTag = "note"

func (p *runPage) fill(v *visit) error {
	p.Title = "Run " + v.get("id")
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return err
	}
	p.Run = run
	p.IsRunning = run.Status == record.Running
	if run.Status == record.Failed {
		p.Failure = run.Text("error")
	}
	if run.Problem.Version > 0 || run.Problem.Method == database.TrackMethod {
		p.Files = v.part("files", []string{"id", "files"})
		p.Log = v.part("log", []string{"id", "find", "line", "upto"})
	}
	facts, err := answer.Facts(v.ctx, v.reader, run)
	if err != nil {
		return err
	}
	p.sortFacts(facts)
	p.Gallery, err = v.galleryOf([]*database.Run{run})
	return err
}

func (p *runPage) sortFacts(facts answer.Table) {
	params := factGroup{Title: "Parameters"}
	metrics := factGroup{Title: "Last values"}
	details := factGroup{Title: "Details"}
	for _, row := range facts.Rows {
		whole := fact{Name: fmt.Sprint(row[0]), Value: fmt.Sprint(row[1])}
		kind, name, _ := strings.Cut(whole.Name, ".")
		named := fact{Name: name, Value: whole.Value}
		switch {
		case kind == paramKind:
			params.Facts = append(params.Facts, named)
		case kind == metricKind:
			metrics.addSourced(named)
		case kind == tagKind && name == noteTag:
			p.Note = named.Value
		case kind == tagKind:
			p.Tags = append(p.Tags, named)
		case kind != "status" && kind != "sweep": // they are in the heading
			details.Facts = append(details.Facts, whole)
		}
	}
	isEmpty := func(group factGroup) bool { return len(group.Facts) == 0 }
	p.Groups = slices.DeleteFunc([]factGroup{params, metrics, details}, isEmpty)
}

func (v *visit) findRun(text string) (*database.Run, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || strconv.FormatInt(id, 10) != text { // so that a run has one name
		return nil, fmt.Errorf("%w %q", database.ErrNoRun, text)
	}
	return v.reader.Run(v.ctx, id)
}

const mostTagBytes = 1 << 20

// changeTag sets one tag of a run. An empty value removes it.
func (d *dashboard) changeTag(v *visit, w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, mostTagBytes)
	if err := r.ParseForm(); err != nil {
		return badRequest("a tag is a name and a value of up to %d bytes: %w", mostTagBytes, err)
	}
	run, err := v.findRun(r.PostFormValue("id"))
	if err != nil {
		return err
	}
	name := r.PostFormValue("name")
	if strings.TrimSpace(name) == "" || !r.PostForm.Has("value") {
		return badRequest("a tag needs a name and a value")
	}
	db, err := database.Open(v.ctx, d.path)
	if err != nil {
		return err
	}
	value := strings.ReplaceAll(r.PostFormValue("value"), "\r\n", "\n")
	if err := errors.Join(db.Tag([]int64{run.ID}, map[string]string{name: value}), db.Close()); err != nil {
		return database.Explain(d.path, err)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
