package mlflow

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/record"
)

// These lie in a run's folder. The files of the program's first MLflow run go to that folder itself.
const (
	shelfFolder     = ".mlflow"
	laterRunsFolder = "mlflow-runs"
)

// A program is the backend of one start of a program. It holds what the program may ask back, and reports the rest.
type program struct {
	attached capture.Run
	items    shelf

	named   []experiment
	runs    map[string]*run
	ordered []*run
	folders map[string]string // of each MLflow run's files, within the run's folder
	curves  map[string]*curve
	// The first MLflow run to give a parameter or tag decides it for the whole run.
	paramOwners, tagOwners map[string]*run
}

// A shelvedRun is what a later start of the program needs to resume an MLflow run by its id.
type shelvedRun struct {
	Experiment string            `json:"experiment"`
	Folder     string            `json:"folder"`
	Start      int64             `json:"start"`
	Tags       map[string]string `json:"tags"`
}

func newProgram(attached capture.Run) (*program, error) {
	p := &program{
		attached:    attached,
		items:       shelf{folder: filepath.Join(attached.Folder, shelfFolder)},
		runs:        map[string]*run{},
		folders:     map[string]string{},
		curves:      map[string]*curve{},
		paramOwners: map[string]*run{},
		tagOwners:   map[string]*run{},
	}
	var err error
	p.named, err = allItems[experiment](p.items, experimentItems) // those of earlier starts
	if id := p.getenv("MLFLOW_EXPERIMENT_ID"); id != "" && id != defaultID && !p.hasExperiment(id) {
		p.named = append(p.named, experiment{ID: id, Name: cmp.Or(p.getenv("MLFLOW_EXPERIMENT_NAME"), id)})
	}
	return p, err
}

func (p *program) getenv(name string) string { return loopback.Getenv(p.attached.Env, name) }

func (p *program) shelf(bool) (shelf, error) { return p.items, nil }

func (p *program) experiments() ([]experiment, error) { return p.named, nil }

func (p *program) hasExperiment(id string) bool {
	return slices.ContainsFunc(p.named, func(e experiment) bool { return e.ID == id })
}

// unlisted takes the id for one of the user's own server. Whatever is logged to it lands in the run like the rest.
func (p *program) unlisted(id string) (experiment, error) {
	if id == "" {
		return experiment{}, invalid("an experiment's id is missing")
	}
	e := experiment{ID: id, Name: id}
	p.named = append(p.named, e)
	return e, nil
}

func (p *program) addExperiment(name string) (string, error) {
	n := len(p.named) + 1
	for p.hasExperiment(strconv.Itoa(n)) {
		n++
	}
	id := strconv.Itoa(n)
	p.named = append(p.named, experiment{ID: id, Name: name})
	return id, nil
}

func (p *program) changeExperiment(e experiment) error {
	i := slices.IndexFunc(p.named, func(known experiment) bool { return known.ID == e.ID })
	p.named[i].Name = e.Name
	return nil
}

// addRun gives an id like MLflow's own, since scripts name folders by it that other runs must not share.
func (p *program) addRun(r *run) error {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it never fails
	r.id = hex.EncodeToString(id[:])
	return p.shelveRun(r)
}

func (p *program) shelveRun(r *run) error {
	item := shelvedRun{Experiment: r.experiment, Start: r.start, Tags: r.tags}
	if len(p.ordered) > 0 {
		item.Folder = filepath.Join(laterRunsFolder, strconv.Itoa(len(p.ordered)+1))
	}
	p.hold(r, item.Folder)
	return p.items.put(runItems, r.id, item)
}

func (p *program) hold(r *run, folder string) {
	p.runs[r.id] = r
	p.ordered = append(p.ordered, r)
	p.folders[r.id] = folder
}

// run also knows the MLflow runs of the program's earlier starts, and the one that MLFLOW_RUN_ID names.
func (p *program) run(id string) (*run, error) {
	if r := p.runs[id]; r != nil {
		return r, nil
	}
	var earlier shelvedRun
	if err := p.items.get(runItems, id, &earlier); err != nil {
		return nil, err
	}
	if earlier.Experiment != "" {
		r := newRun(earlier.Experiment, earlier.Start)
		r.id = id
		maps.Copy(r.tags, earlier.Tags)
		p.hold(r, earlier.Folder)
		return r, nil
	}
	if id == "" || id != p.getenv("MLFLOW_RUN_ID") {
		return nil, notFound("this program has started no MLflow run %q%s", id, standIn)
	}
	// The client insists that the run be in the experiment that the script has just chosen.
	r := newRun(defaultID, time.Now().UnixMilli())
	if len(p.named) > 0 {
		r.experiment = p.named[len(p.named)-1].ID
	}
	r.id = id
	return r, p.shelveRun(r)
}

func (p *program) runToChange(id string) (*run, error) { return p.run(id) }

func (p *program) eachRun(e experiment, visit func(*run)) error {
	for _, r := range p.ordered {
		if r.experiment == e.ID {
			visit(r)
		}
	}
	return nil
}

func (p *program) history(id, key string, from int64, n int) ([]point, error) {
	r, err := p.run(id)
	if err != nil || r.metrics[key] == nil {
		return nil, err
	}
	return r.metrics[key].page(from, n), nil
}

func (p *program) folder(id string, _ bool) (string, error) {
	_, err := p.run(id)
	return filepath.Join(p.attached.Folder, p.folders[id]), err
}

func (p *program) log(r *run, b batch) error {
	var reports []record.Series
	for _, c := range r.apply(b) {
		if p.curves[c.key] == nil {
			p.curves[c.key] = &curve{name: c.key, runs: p.runs}
		}
		reports = append(reports, p.curves[c.key].update(r, c)...)
	}
	p.report(reports)
	delete(b.tags, parentTag) // it names no run of sweep's
	params, tags := toStored(ownedBy(r, b.params, p.paramOwners), ownedBy(r, b.tags, p.tagOwners))
	if len(params)+len(tags) > 0 {
		p.attached.Sink.Note(params, tags)
	}
	return p.attached.Sync()
}

// ownedBy returns the values that no other MLflow run has given first.
func ownedBy(r *run, values map[string]string, owners map[string]*run) map[string]string {
	owned := map[string]string{}
	for name, value := range values {
		owners[name] = cmp.Or(owners[name], r)
		if owners[name] == r {
			owned[name] = value
		}
	}
	return owned
}

// saveState changes only the curves. The program's exit decides the run's status.
func (p *program) saveState(r *run) error {
	p.settle(slices.Sorted(maps.Keys(r.metrics)))
	return p.attached.Sync()
}

// reportPutOff completes the curves once the program has ended.
func (p *program) reportPutOff() { p.settle(slices.Sorted(maps.Keys(p.curves))) }

func (p *program) settle(names []string) {
	var reports []record.Series
	for _, name := range names {
		reports = append(reports, p.curves[name].settle()...)
	}
	p.report(reports)
}

func (p *program) report(reports []record.Series) {
	if len(reports) > 0 {
		p.attached.Sink.Report(reports...)
	}
}

// deleteTag leaves the tag on sweep's run, since a sink only adds.
func (p *program) deleteTag(*run, string) error { return nil }
