package mlflow

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/capture/loopback"
)

// filesScheme starts the address of files that a client sends to the tracking server itself.
// A run's id follows, or looseModels.
const filesScheme = "mlflow-artifacts:/"

// looseModels stands for a run's id in the address of a model that was logged outside any run.
const looseModels = "loose"

// locate returns the folder that an address lies in, and the name within it.
func (a *api) locate(address string, toWrite bool) (folder, name string, err error) {
	run, name, _ := strings.Cut(address, "/")
	name = cmp.Or(strings.TrimSuffix(name, "/"), ".")
	if !filepath.IsLocal(name) {
		return "", "", invalid("the path %q leads out of the run's folder", name)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	folder, err = a.folder(run, toWrite)
	return folder, name, err
}

func (a *api) folder(run string, toWrite bool) (string, error) {
	if run != looseModels {
		return a.backend.folder(run, toWrite)
	}
	s, err := a.backend.shelf(toWrite)
	if err == nil && s.folder == "" {
		return "", notFound("no model has been logged")
	}
	return filepath.Join(s.folder, looseModels), err
}

func (a *api) upload(w http.ResponseWriter, r *http.Request) error {
	folder, name, err := a.locate(r.PathValue("path"), true)
	if err != nil {
		return err
	}
	if err := loopback.StoreUpload(folder, name, r); err != nil {
		return invalid("%v", err)
	}
	writeJSON(w, http.StatusOK, object{})
	return nil
}

func (a *api) download(w http.ResponseWriter, r *http.Request) error {
	folder, name, err := a.locate(r.PathValue("path"), false)
	if err != nil {
		return err
	}
	missing := notFound("there is no file %s", r.PathValue("path"))
	file, err := os.OpenInRoot(folder, name) // not even a link leads out of the folder
	if err != nil {
		return missing
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return missing
	}
	// A browser must not show it as a page of ours.
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
	_, _ = io.Copy(w, file) // the client has gone
	return nil
}

func (a *api) listFiles(w http.ResponseWriter, r *http.Request) error {
	folder, name, err := a.locate(r.URL.Query().Get("path"), false)
	if err != nil {
		return err
	}
	files, err := filesIn(folder, name)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, object{"files": files})
	return nil
}

// filesIn lists a file, or a name that nothing has, as empty.
func filesIn(folder, name string) ([]object, error) {
	files := []object{}
	root, err := os.OpenRoot(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), name)
	for _, entry := range entries {
		isOurs := name == "." && (entry.Name() == shelfFolder || entry.Name() == laterRunsFolder)
		info, err := entry.Info()
		if err == nil && !isOurs {
			files = append(files, object{"path": entry.Name(), "is_dir": entry.IsDir(), "file_size": info.Size()})
		}
	}
	return files, nil
}
