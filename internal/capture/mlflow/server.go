package mlflow

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/sweep/sweep/internal/database"
)

// A Server is the endpoint for programs that are started by hand. An experiment is a sweep, and an MLflow run a run.
type Server struct {
	http.Handler
	api    *api
	stored *stored
}

// NewServer returns the endpoint for a database, which it creates only once something is logged.
func NewServer(ctx context.Context, path string) *Server {
	backend := &stored{ctx: ctx, path: path, open: map[string]*run{}}
	a := &api{backend: backend}
	return &Server{Handler: a.handler(""), api: a, stored: backend}
}

// Close closes the database.
func (s *Server) Close() error {
	s.api.mutex.Lock()
	defer s.api.mutex.Unlock()
	if s.stored.db == nil {
		return nil
	}
	return errors.Join(s.stored.reader.Close(), s.stored.db.Close())
}

// stored is the backend of a Server.
type stored struct {
	ctx    context.Context
	path   string
	db     *database.DB     // nil until something is written
	reader *database.Reader // open with db
	open   map[string]*run  // the runs that are under way in this process
}

func (b *stored) openToWrite() error {
	if b.db != nil {
		return nil
	}
	db, err := database.Open(b.ctx, b.path)
	if err != nil {
		return err
	}
	b.reader, err = database.Read(b.ctx, b.path)
	if err != nil {
		return errors.Join(err, db.Close())
	}
	b.db = db
	return nil
}

// read calls f, unless there is no database yet.
func (b *stored) read(f func(*database.Reader) error) error {
	if b.db != nil {
		return f(b.reader)
	}
	reader, err := database.Read(b.ctx, b.path)
	if errors.Is(err, database.ErrNoDatabase) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(f(reader), reader.Close())
}

func (b *stored) shelf(toWrite bool) (shelf, error) {
	if toWrite {
		if err := b.openToWrite(); err != nil {
			return shelf{}, err
		}
	}
	var s shelf
	err := b.read(func(reader *database.Reader) (err error) {
		s.folder, err = reader.MLflowFolder()
		return err
	})
	return s, err
}

func experimentID(sweep int64, name string) string {
	if name == defaultName {
		return defaultID
	}
	return strconv.FormatInt(sweep, 10)
}

// rowOf returns the number in the id of a sweep or run. If it is none, that is 0, which no row has.
func rowOf(id string) int64 {
	row, err := strconv.ParseInt(id, 10, 64)
	if err != nil || strconv.FormatInt(row, 10) != id {
		return 0
	}
	return row
}

func (b *stored) experiments() ([]experiment, error) {
	var all []experiment
	err := b.read(func(reader *database.Reader) error {
		return reader.SweepNames(b.ctx, func(id int64, name string) {
			all = append(all, experiment{ID: experimentID(id, name), Name: name})
		})
	})
	return all, err
}

func (b *stored) unlisted(id string) (experiment, error) {
	return experiment{}, notFound("there is no experiment %q; if `sweep rm` removed it, call set_experiment again", id)
}

func (b *stored) addExperiment(name string) (string, error) {
	if err := b.openToWrite(); err != nil {
		return "", err
	}
	sweep, err := b.db.Track(name, nil)
	return experimentID(sweep, name), err
}

func (b *stored) changeExperiment(e experiment) error {
	if err := b.openToWrite(); err != nil {
		return err
	}
	return b.db.RenameTracked(rowOf(e.ID), e.Name)
}

// sweepOf returns the sweep of an experiment. That of the default one is added when it is first needed.
func (b *stored) sweepOf(experiment string) (int64, error) {
	if experiment == defaultID {
		return b.db.Track(defaultName, nil)
	}
	return rowOf(experiment), nil
}
