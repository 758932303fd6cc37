package wandb

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/param"
)

// A clientRun is what wandb calls a run: one wandb.init, and those that resume it. A program may have several.
type clientRun struct {
	resumable
	title     string       // its name and group, which may call it a fold
	params    param.Values // its config
	ended     bool
	succeeded bool
	cutShort  bool // the program has ended, and the run has not
	offline   bool
	session   *session

	axes    axes
	lines   map[uint64]bool // hashes, to recognize a line that is sent again
	history history
	nulls   map[string]null

	summary map[string]float64
	// accounted holds the value under each name that has become a point, whether from the history or the summary.
	accounted map[string]float64
}

func newClientRun(state resumable) *clientRun {
	return &clientRun{
		resumable: state,
		session:   &session{},
		nulls:     map[string]null{},
		axes:      newAxes(),
		lines:     map[uint64]bool{},
		accounted: map[string]float64{},
	}
}

// findRun returns the latest run with this id, or nil.
func (p *program) findRun(name string) *clientRun {
	for _, run := range slices.Backward(p.runs) {
		if run.Name == name {
			return run
		}
	}
	return nil
}

func (p *program) startRun(name string) *clientRun {
	folder := filesFolder
	if len(p.runs) > 0 {
		folder = fmt.Sprintf("%s-%d", filesFolder, len(p.runs)+1)
	}
	run := newClientRun(resumable{Name: name, Folder: folder})
	p.runs = append(p.runs, run)
	return run
}

func (p *program) newSession() *session {
	p.requests++
	return &session{first: p.requests, last: p.requests}
}

// upsertRun starts a run, or updates its config and labels.
func (p *program) upsertRun(given variables) (object, error) {
	name := cmp.Or(given.Name, given.ID)
	run := p.findRun(name)
	isNew := run == nil || run.ended
	if isNew {
		run = p.startRun(name)
		run.session = p.newSession()
	}
	if given.Config != "" {
		if err := p.setConfig(run, given.Config); err != nil {
			return nil, p.announceLoss(err)
		}
	}
	p.label(run, given)
	p.curves.flush()

	project := object{"id": "project", "name": cmp.Or(given.Project, "sweep"), "entity": object{"name": entity}}
	bucket := object{"id": name, "name": name, "displayName": cmp.Or(given.DisplayName, name), "project": project}
	return object{"upsertBucket": object{"bucket": bucket, "inserted": isNew}}, nil
}

// setConfig reads a config as the client sends it, with each value wrapped and its own records under _wandb.
func (p *program) setConfig(run *clientRun, text string) error {
	var wrapped map[string]struct{ Value any }
	if err := decode(text, &wrapped); err != nil {
		return fmt.Errorf("cannot read the config: %w", err)
	}
	config := object{}
	for name, entry := range wrapped {
		config[name] = entry.Value
	}
	internal, _ := config["_wandb"].(object)
	run.Config = text
	run.axes.readDefinitions(internal["m"])
	p.curves.checkAxes(run)
	p.noteConfig(run, config)
	return nil
}

func (p *program) noteConfig(run *clientRun, config object) {
	delete(config, "_wandb")
	run.params = toParams(config)
	// A dotted parameter arrives nested, so it does not replace a key of the script's that has the dot in it.
	for name, given := range p.run.Params {
		own, ok := toParams(object{name: config[name]})[name]
		if ok && strings.Contains(name, ".") && toYAML(own) != toYAML(given) {
			p.curves.doubt = fmt.Sprintf("wandb.config[%q] holds the script's own value, since sweep nests "+
				"dotted names; nest it in the script's config too", name)
		}
	}
	if len(run.params) > 0 {
		p.run.Sink.Note(maps.Clone(run.params), nil)
	}
}

// label notes a run's name, notes and so on as tags.
func (p *program) label(run *clientRun, given variables) {
	run.title = cmp.Or(strings.TrimSpace(given.DisplayName+" "+given.GroupName+" "+given.JobType), run.title)
	tags := map[string]string{
		"wandb.name":     given.DisplayName,
		"wandb.notes":    given.Notes,
		"wandb.group":    given.GroupName,
		"wandb.job_type": given.JobType,
		"wandb.tags":     strings.Join(given.Tags, ","),
	}
	// An update repeats the id that we gave an unnamed run for a name.
	maps.DeleteFunc(tags, func(_, value string) bool { return value == "" || value == run.Name && given.ID != "" })
	if len(tags) > 0 {
		p.run.Sink.Note(nil, tags)
	}
}

func (p *program) createRunFiles(given variables) (object, error) {
	run := p.findRun(given.Run)
	if run == nil {
		return nil, refusal("an upload to another program's run")
	}
	files := []object{}
	for _, name := range given.Files {
		files = append(files, object{"name": name, "uploadUrl": p.uploadAddress(run.Folder + "/" + name)})
	}
	return object{"createRunFiles": object{"runID": run.Name, "uploadHeaders": []string{}, "files": files}}, nil
}
