package mlflow

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// MaxUploadBytes limits one file.
const MaxUploadBytes = 8 << 30

// open returns a run's folder and the name within it, from a path that starts with the run's id.
// Nothing can be reached through the root that lies outside the folder, not even by a link.
func (a *api) open(address string, toWrite bool) (*os.Root, string, error) {
	run, name, _ := strings.Cut(address, "/")
	name = cmp.Or(strings.TrimSuffix(name, "/"), ".")
	id, err := parseID("run", run)
	if err != nil {
		return nil, "", err
	}
	if !filepath.IsLocal(name) {
		return nil, "", invalid("the path %q leads out of the run's folder", name)
	}
	a.mutex.Lock()
	folder, err := a.backend.folder(id, toWrite)
	a.mutex.Unlock()
	if err == nil && toWrite {
		err = os.MkdirAll(folder, 0o777)
	}
	if err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(folder)
	return root, name, err
}

func (a *api) upload(w http.ResponseWriter, r *http.Request) (object, error) {
	tooLarge := invalid("a file is larger than the limit of %d GiB", MaxUploadBytes>>30)
	if r.ContentLength > MaxUploadBytes {
		return nil, tooLarge
	}
	root, name, err := a.open(r.PathValue("path"), true)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// An upload that breaks off leaves the earlier file as it was.
	partial := ".upload-" + rand.Text()
	file, err := root.Create(partial)
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(file, http.MaxBytesReader(w, r.Body, MaxUploadBytes))
	if err = errors.Join(err, file.Close()); err == nil {
		err = errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.Rename(partial, name))
	}
	if err == nil {
		return object{}, nil
	}
	_ = root.Remove(partial)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	return nil, invalid("cannot store %s: %v", name, err)
}

func (a *api) download(w http.ResponseWriter, r *http.Request) (object, error) {
	root, name, err := a.open(r.PathValue("path"), false)
	var file *os.File
	if err == nil {
		defer root.Close()
		file, err = root.Open(name)
	}
	if err != nil {
		return nil, notFound("there is no file %s", r.PathValue("path"))
	}
	defer file.Close()
	// A browser must not show it as a page of ours.
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
	_, _ = io.Copy(w, file) // the client has gone
	return nil, nil
}

func (a *api) listFiles(_ http.ResponseWriter, r *http.Request) (object, error) {
	root, name, err := a.open(r.URL.Query().Get("path"), false)
	if errors.Is(err, fs.ErrNotExist) {
		return object{}, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), name) // a file, or nothing, lists as empty
	files := []object{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, object{"path": entry.Name(), "is_dir": entry.IsDir(), "file_size": info.Size()})
		}
	}
	return object{"files": files}, nil
}

// A logged model is a folder among its run's files. Its id spells out the run and the name, so it needs no record.

func (a *api) createModel(q *request) (object, error) {
	if q.SourceRunID == "" {
		return nil, invalid("sweep keeps a model with its run; log it inside mlflow.start_run()")
	}
	q.modelID = "m-" + q.SourceRunID + "-" + hex.EncodeToString([]byte(cmp.Or(q.Name, "model")))
	return a.getModel(q)
}

func (a *api) getModel(q *request) (object, error) {
	run, encoded, _ := strings.Cut(strings.TrimPrefix(q.modelID, "m-"), "-")
	name, err := hex.DecodeString(encoded)
	if err != nil || !filepath.IsLocal(string(name)) {
		return nil, notFound("there is no model %q", q.modelID)
	}
	r, err := a.findRun(run)
	if err != nil {
		return nil, err
	}
	return object{"model": object{"info": object{
		"model_id": q.modelID, "name": string(name), "experiment_id": idText(r.experiment), "source_run_id": run,
		"artifact_uri": "mlflow-artifacts:/" + run + "/" + string(name), "status": cmp.Or(q.Status, "LOGGED_MODEL_READY"),
		"creation_timestamp_ms": r.start.UnixMilli(), "last_updated_timestamp_ms": r.start.UnixMilli(),
	}}}, nil
}
