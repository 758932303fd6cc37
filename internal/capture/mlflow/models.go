package mlflow

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A model is a logged model: a folder among the files of its run.
type model struct {
	Run        string            `json:"run"` // or looseModels
	Folder     string            `json:"folder"`
	Experiment string            `json:"experiment"`
	Name       string            `json:"name"`
	Type       string            `json:"type"`
	Status     string            `json:"status"`
	Created    time.Time         `json:"created"`
	Params     map[string]string `json:"params"`
	Tags       map[string]string `json:"tags"`
}

const (
	modelPending = "LOGGED_MODEL_PENDING"
	modelReady   = "LOGGED_MODEL_READY"
)

// id spells out where the model is, so that it can be loaded from its run's files alone.
func (m model) id() string { return "m-" + m.Run + "-" + hex.EncodeToString([]byte(m.Folder)) }

func (m model) info() object {
	info := object{
		"model_id":                  m.id(),
		"name":                      m.Name,
		"model_type":                m.Type,
		"experiment_id":             m.Experiment,
		"artifact_uri":              filesScheme + m.Run + "/" + m.Folder,
		"status":                    m.Status,
		"creation_timestamp_ms":     m.Created.UnixMilli(),
		"last_updated_timestamp_ms": m.Created.UnixMilli(),
		"tags":                      pairsOf(m.Tags),
	}
	if m.Run != looseModels {
		info["source_run_id"] = m.Run
	}
	return info
}

func (m model) json() object {
	return object{"info": m.info(), "data": object{"params": pairsOf(m.Params)}}
}

func (a *api) createModel(q *request) (object, error) {
	m := model{
		Run:        cmp.Or(q.SourceRunID, looseModels),
		Experiment: cmp.Or(q.ExperimentID, defaultID),
		Name:       cmp.Or(q.Name, "model"),
		Type:       q.ModelType,
		Status:     modelPending,
		Created:    time.Now(),
		Params:     withPairs(nil, q.Params...),
		Tags:       withPairs(nil, q.Tags...),
	}
	if !filepath.IsLocal(m.Name) {
		return nil, invalid("%q cannot be the name of a model's folder", m.Name)
	}
	parent, err := a.folder(m.Run, true)
	if err != nil {
		return nil, err
	}
	m.Folder, err = makeUnusedFolder(parent, m.Name)
	if err != nil {
		return nil, invalid("cannot make the folder of the model %q: %v", m.Name, err)
	}
	return object{"model": m.json()}, a.shelve(modelItems, m.id(), m)
}

// makeUnusedFolder makes the folder name, or else name-2, name-3 and so on.
func makeUnusedFolder(parent, name string) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return "", err
	}
	defer root.Close()
	unused := name
	for n := 2; ; n++ {
		if _, err := root.Lstat(unused); err != nil {
			return unused, root.MkdirAll(unused, 0o777)
		}
		unused = fmt.Sprint(name, "-", n)
	}
}

func (a *api) findModel(id string) (model, error) {
	place := strings.TrimPrefix(id, "m-")
	dash := max(strings.LastIndex(place, "-"), 0)
	folder, err := hex.DecodeString(strings.TrimPrefix(place[dash:], "-"))
	if err != nil || !filepath.IsLocal(string(folder)) {
		return model{}, notFound("there is no model %q", id)
	}
	m := model{Run: place[:dash], Folder: string(folder), Name: string(folder), Status: modelReady}
	if _, err := a.folder(m.Run, false); err != nil {
		return model{}, err
	}
	s, err := a.backend.shelf(false)
	if err != nil {
		return model{}, err
	}
	m.Created = time.UnixMilli(0)
	err = s.get(modelItems, id, &m)
	return m, err
}

func (a *api) getModel(q *request) (object, error) {
	m, err := a.findModel(q.ModelID)
	return object{"model": m.json()}, err
}

// updateModel sets whichever of the status, parameters and tags a request has.
func (a *api) updateModel(q *request) (object, error) {
	m, err := a.findModel(q.ModelID)
	if err != nil {
		return nil, err
	}
	m.Status = cmp.Or(q.Status, m.Status)
	m.Params = withPairs(m.Params, q.Params...)
	m.Tags = withPairs(m.Tags, q.Tags...)
	return object{"model": m.json()}, a.shelve(modelItems, m.id(), m)
}
