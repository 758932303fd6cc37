package mlflow

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/internal/capture/loopback"
)

// A shelf is a folder of JSON files, for what only MLflow's clients ask about and the database has no place for.
// Its zero value is empty.
type shelf struct{ folder string }

// Each kind of item has a folder of its own.
const (
	experimentItems = "experiments"
	modelItems      = "models"
	runItems        = "runs"
)

// itemPath hashes the id, which may be any text of a client's.
func itemPath(kind, id string) string {
	return filepath.Join(kind, fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(id))))
}

func (s shelf) put(kind, id string, item any) error {
	text, err := json.Marshal(item)
	if err != nil {
		return err
	}
	return loopback.Store(s.folder, itemPath(kind, id), bytes.NewReader(text))
}

// get leaves the item as it is if the shelf does not hold it.
func (s shelf) get(kind, id string, item any) error { return s.read(itemPath(kind, id), item) }

func (s shelf) read(path string, item any) error {
	if s.folder == "" {
		return nil
	}
	text, err := os.ReadFile(filepath.Join(s.folder, path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, item); err != nil {
		return invalid("%s is damaged: %v", filepath.Join(s.folder, path), err)
	}
	return nil
}

// allItems returns those of one kind.
func allItems[T any](s shelf, kind string) ([]T, error) {
	if s.folder == "" {
		return nil, nil
	}
	paths, err := fs.Glob(os.DirFS(s.folder), kind+"/*.json")
	if err != nil {
		return nil, err
	}
	items := make([]T, len(paths))
	for i, path := range paths {
		if err := s.read(path, &items[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (a *api) shelve(kind, id string, item any) error {
	s, err := a.backend.shelf(true)
	if err != nil {
		return err
	}
	return s.put(kind, id, item)
}
