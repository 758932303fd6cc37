package wandb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/support/paths"
)

// resumable is what a client needs to go on with a run. The texts are JSON, as the client sent them.
type resumable struct {
	Name      string // the id that the script knows
	Folder    string // for its files, inside the run's folder
	LineCount int
	LastLine  string
	Summary   string
	Config    string
	Logged    []string // the names in its history
}

// unfinishedFile keeps the runs that were cut short, so that the program's next start can resume them.
const unfinishedFile = ".wandb-unfinished.json"

func (p *program) saveUnfinished() error {
	if len(p.runs) == 0 {
		return nil
	}
	states, err := p.loadUnfinished()
	if err != nil {
		return err
	}
	for _, run := range p.runs {
		states = slices.DeleteFunc(states, func(state resumable) bool { return state.Name == run.Name })
		if !run.succeeded {
			run.Logged = slices.Sorted(maps.Keys(run.history.columns))
			states = append(states, run.resumable)
		}
	}
	if len(states) == 0 {
		return paths.RemoveAll(filepath.Join(p.run.Folder, unfinishedFile))
	}
	content, _ := json.Marshal(states) // texts and numbers cannot fail
	return loopback.Store(p.run.Folder, unfinishedFile, bytes.NewReader(content))
}

func (p *program) loadUnfinished() ([]resumable, error) {
	path := filepath.Join(p.run.Folder, unfinishedFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var states []resumable
	if err := json.Unmarshal(content, &states); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return states, nil
}

// restore brings back a run of an earlier start. It returns nil if there is none with this id.
func (p *program) restore(name string) (*clientRun, error) {
	states, err := p.loadUnfinished()
	index := slices.IndexFunc(states, func(state resumable) bool { return state.Name == name })
	if index < 0 {
		return nil, err
	}
	run := newClientRun(states[index])
	p.runs = append(p.runs, run)
	for _, logged := range run.Logged {
		run.history.column(logged)
	}
	// The earlier start has reported all that these hold.
	for _, text := range []string{run.LastLine, run.Summary} {
		var fields object
		if decode(text, &fields) == nil {
			maps.Copy(run.accounted, numbers(fields))
		}
	}
	return run, p.setConfig(run, orEmptyObject(run.Config))
}

// resumeStatus tells a client that wants to resume a run how far it has got.
func (p *program) resumeStatus(given variables) (object, error) {
	run := p.findRun(given.Name)
	if run == nil {
		restored, err := p.restore(given.Name)
		if restored == nil || err != nil {
			return object{"model": nil}, err
		}
		run = restored
	}
	run.ended = false
	run.succeeded = false
	run.session = p.newSession()

	tail := []string{}
	if run.LastLine != "" {
		tail = append(tail, run.LastLine)
	}
	tailText, _ := json.Marshal(tail) // texts cannot fail
	bucket := object{
		"id": run.Name, "name": run.Name, "tags": []string{},
		"config": orEmptyObject(run.Config), "summaryMetrics": orEmptyObject(run.Summary),
		"historyLineCount": run.LineCount, "historyTail": string(tailText),
		"eventsLineCount": 0, "eventsTail": "[]", "logLineCount": 0,
		"wandbConfig": `{"t": {}}`, // by this key the client knows that the run has started before
	}
	return object{"model": object{"name": given.Project, "entity": object{"name": entity}, "bucket": bucket}}, nil
}

func orEmptyObject(text string) string {
	if text == "" {
		return "{}"
	}
	return text
}
