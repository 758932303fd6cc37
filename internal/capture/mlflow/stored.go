package mlflow

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// A Server is the endpoint for programs that are started by hand. An experiment is a sweep of tracked runs.
type Server struct {
	http.Handler
	api    *api
	stored *stored
}

// NewServer returns the endpoint for a database, which it creates only once something is logged.
func NewServer(ctx context.Context, path string) *Server {
	s := &Server{stored: &stored{ctx: ctx, path: path, live: map[int64]*runState{}}}
	s.api = &api{backend: s.stored}
	s.Handler = newHandler("", func(*http.Request) *api { return s.api })
	return s
}

// Close closes the database.
func (s *Server) Close() (err error) {
	s.api.mutex.Lock()
	defer s.api.mutex.Unlock()
	if s.stored.db != nil {
		err = errors.Join(s.stored.reader.Close(), s.stored.db.Close())
	}
	return err
}

type stored struct {
	ctx    context.Context
	path   string
	db     *database.DB
	reader *database.Reader    // open with db
	live   map[int64]*runState // the runs that this process has running
}

func (b *stored) open() error {
	if b.db != nil {
		return nil
	}
	db, err := database.Open(b.ctx, b.path)
	if err != nil {
		return err
	}
	if b.reader, err = database.Read(b.ctx, b.path); err != nil {
		return errors.Join(err, db.Close())
	}
	b.db = db
	return nil
}

// read calls f unless there is no database yet.
func (b *stored) read(f func(*database.Reader) error) error {
	if b.db != nil {
		return f(b.reader)
	}
	r, err := database.Read(b.ctx, b.path)
	if errors.Is(err, database.ErrNoDatabase) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(f(r), r.Close())
}

func (b *stored) experiments() (all []experiment, err error) {
	err = b.read(func(r *database.Reader) error {
		return r.SweepNames(b.ctx, func(id int64, name string) { all = append(all, experiment{id, name}) })
	})
	return all, err
}

func (b *stored) addExperiment(name string) (int64, error) {
	if err := b.open(); err != nil {
		return 0, err
	}
	return b.db.Track(name, nil)
}

func (b *stored) nameOf(id int64) (string, error) {
	all, err := b.experiments()
	if i := slices.IndexFunc(all, func(e experiment) bool { return e.id == id }); i >= 0 {
		return all[i].name, nil
	}
	return "", err
}

func (b *stored) addRun(experiment int64) (int64, error) {
	name, err := b.nameOf(experiment)
	if err == nil {
		_, err = b.addExperiment(name) // refuses the name of a sweep file
	}
	if err != nil {
		return 0, err
	}
	run, err := b.db.TrackRun(experiment, nil, nil)
	id := run.ID
	if err == nil {
		b.live[id] = newRecord(id, experiment, "RUNNING", time.Now())
	}
	return id, err
}

// eachRun reads a run's history only if its last values do not say all: it has not ended, or one is not finite.
func (b *stored) eachRun(experiment int64, visit func(*runState)) error {
	name, err := b.nameOf(experiment)
	if name == "" {
		return err
	}
	var open []int64
	err = b.read(func(r *database.Reader) error {
		return r.EachRun(b.ctx, database.Listing{Filter: database.Filter{Sweep: name}, Columns: "id, status, started_at, seconds, params, tags, final"}, func(run *database.Run) {
			finals, state := param.FromJSON(run.Text("final")), recordOf(run, experiment)
			for name, value := range finals {
				if x, ok := value.(float64); ok {
					state.tally.Add(record.Series{Name: name, Steps: []int64{0}, Values: []float64{x}})
				}
			}
			if len(state.tally.Summary()) < len(finals) || run.Get("seconds") == nil && run.Status != record.Pending || b.live[run.ID] != nil {
				open = append(open, run.ID)
			} else {
				visit(state)
			}
		})
	})
	for i := 0; i < len(open) && err == nil; i++ {
		var r *runState
		if r, err = b.run(open[i]); err == nil {
			visit(r)
		}
	}
	return err
}

var statusNames = map[record.Status]string{
	record.Pending: "SCHEDULED", record.Running: "RUNNING", record.Completed: "FINISHED",
	record.Diverged: "FINISHED", record.Pruned: "KILLED", record.Failed: "FAILED",
}

func (b *stored) load(id int64) (run *database.Run, err error) {
	err = b.read(func(r *database.Reader) error {
		run, err = r.Run(b.ctx, id)
		return err
	})
	if errors.Is(err, database.ErrNoRun) || run == nil && err == nil {
		return nil, notFound("there is no run %d", id)
	}
	return run, err
}

func (b *stored) run(id int64) (*runState, error) {
	if r := b.live[id]; r != nil {
		return r, nil
	}
	run, err := b.load(id)
	if err != nil {
		return nil, err
	}
	r := recordOf(run, run.Problem.SweepID)
	return r, b.read(func(reader *database.Reader) error {
		summary, err := reader.Summary(b.ctx, id)
		for _, s := range summary {
			r.tally.Add(record.Series{Name: s.Name, Steps: []int64{s.Last.Step}, Values: []float64{s.Last.Value}})
		}
		return err
	})
}

// recordOf returns a run's runState without its metrics.
func recordOf(run *database.Run, experiment int64) *runState {
	start, _ := time.Parse(time.RFC3339, run.Text("started_at")) // a pending run has none
	r := newRecord(run.ID, experiment, statusNames[run.Status], start)
	if seconds, ok := run.Get("seconds").(float64); ok {
		r.end = start.Add(time.Duration(seconds * float64(time.Second)))
	}
	for name, literal := range scalar.Fields(run.Text("params")) {
		r.params[name] = pythonText(scalar.FromLiteral(literal))
	}
	for name, literal := range scalar.Fields(run.Text("tags")) {
		r.tags[name] = scalar.Text(scalar.FromLiteral(literal))
	}
	return r
}

func (b *stored) history(id int64, metric string) (series record.Series, err error) {
	err = b.read(func(r *database.Reader) error {
		series, err = r.Series(b.ctx, id, metric)
		return err
	})
	return series, err
}

// writable returns a run that clients may change. One that was cut off from an earlier server runs again.
func (b *stored) writable(id int64) (*runState, error) {
	if r := b.live[id]; r != nil {
		return r, nil
	}
	run, err := b.load(id)
	if err != nil {
		return nil, err
	}
	if run.Problem.Spec != "" {
		return nil, invalid("run %d belongs to the sweep file %s, so it cannot be changed here", id, run.Problem.Path)
	}
	r, err := b.run(id)
	if err = errors.Join(err, b.open()); err == nil && r.end.IsZero() {
		err = b.resume(r)
	}
	return r, err
}

func (b *stored) resume(r *runState) error {
	r.status, r.end, b.live[r.id] = "RUNNING", time.Time{}, r
	return b.db.Resume(r.id)
}

func (b *stored) log(id int64, batch Batch) error {
	r, err := b.writable(id)
	if err == nil {
		err = b.db.Write(record.Event{Run: id, Series: batch.Series, Logged: batch.Params, Tags: batch.Tags})
	}
	if err != nil {
		return err
	}
	if r.absorb(batch); b.live[id] == nil { // logged after its end, so its final values change
		return b.end(r)
	}
	return b.db.Sync()
}

func (b *stored) setStatus(id int64, status string) error {
	r, err := b.writable(id)
	if err != nil {
		return err
	}
	if status == "RUNNING" || status == "SCHEDULED" {
		return b.resume(r)
	}
	r.status, r.end = status, time.Now()
	delete(b.live, id)
	return b.end(r)
}

func (b *stored) end(r *runState) error {
	end := record.EndOf(nil)
	if r.status != "FINISHED" {
		end = record.EndOf(errors.New("the program ended its MLflow run as " + strings.ToLower(r.status)))
	}
	end.Time = r.end
	end.Seconds = r.end.Sub(r.start).Seconds()
	return errors.Join(b.db.Write(record.Event{Run: r.id, End: &end}), b.db.Sync())
}

func (b *stored) folder(id int64, toWrite bool) (folder string, err error) {
	run, err := b.load(id)
	if err == nil && toWrite {
		_, err = b.writable(id)
	}
	if err == nil {
		err = b.read(func(r *database.Reader) error { folder = r.Folder(run.UID); return nil })
	}
	return folder, err
}
