package mlflow

import (
	"crypto/rand"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/record"
)

// A Loopback gives each running program a tracking address of its own, so whatever it logs lands in its run,
// under any experiment's name. The address holds a secret, which keeps out other users of the machine.
// The zero value is ready, and starts to listen when it is first needed.
type Loopback struct {
	once     sync.Once
	server   *http.Server
	address  string
	err      error
	attached sync.Map // by secret
}

// Attach returns a tracking address whose batches go to log, and whose files go to the folder.
func (l *Loopback) Attach(folder string, log func(Batch) error) (address string, detach func(), err error) {
	l.once.Do(l.listen)
	secret, a := rand.Text(), &api{backend: &attached{files: folder, pass: log}}
	l.attached.Store(secret, a)
	return l.address + secret, func() { l.attached.Delete(secret) }, l.err
}

func (l *Loopback) listen() {
	var listener net.Listener
	if listener, l.err = net.Listen("tcp", "127.0.0.1:0"); l.err != nil {
		return
	}
	l.address = "http://" + listener.Addr().String() + "/"
	l.server = &http.Server{ReadHeaderTimeout: time.Minute, Handler: newHandler("/{secret}", func(r *http.Request) *api {
		found, _ := l.attached.Load(r.PathValue("secret"))
		a, _ := found.(*api)
		return a
	})}
	go func() { _ = l.server.Serve(listener) }() // it ends with Close
}

// Close stops listening.
func (l *Loopback) Close() error {
	if l.server == nil {
		return nil
	}
	return l.server.Close()
}

// attached is the backend of one program. It remembers what the program may ask back, and passes the rest on.
type attached struct {
	files string
	pass  func(Batch) error

	named  []experiment
	runs   []*attachedRun
	passed record.Summarizer
	points int
}

type attachedRun struct {
	*runState
	history map[string]record.Series
	offsets map[string]int64
}

// rememberedPoints bounds the history that a program can read back.
const rememberedPoints = 1_000_000

func (b *attached) experiments() ([]experiment, error) { return b.named, nil }

func (b *attached) addExperiment(name string) (int64, error) {
	b.named = append(b.named, experiment{int64(len(b.named) + 1), name})
	return int64(len(b.named)), nil
}

func (b *attached) addRun(experiment int64) (int64, error) {
	r := newRecord(int64(len(b.runs)+1), experiment, "RUNNING", time.Now())
	b.runs = append(b.runs, &attachedRun{r, map[string]record.Series{}, map[string]int64{}})
	return r.id, nil
}

func (b *attached) eachRun(experiment int64, visit func(*runState)) error {
	for _, r := range b.runs {
		if r.experiment == experiment {
			visit(r.runState)
		}
	}
	return nil
}

func (b *attached) run(id int64) (*runState, error) {
	if id < 1 || id > int64(len(b.runs)) {
		return nil, notFound("this program has started no run %d", id)
	}
	return b.runs[id-1].runState, nil
}

func (b *attached) history(id int64, metric string) (record.Series, error) {
	if b.points > rememberedPoints {
		return record.Series{}, invalid("the history is too long to read back while the program runs; use `sweep sql`")
	}
	return b.runs[id-1].history[metric], nil
}

// log lets a program's later MLflow runs, such as further folds, continue a metric and not overwrite it.
func (b *attached) log(id int64, batch Batch) error {
	r := b.runs[id-1]
	r.absorb(batch)
	for _, series := range batch.Series {
		if b.points += len(series.Steps); b.points <= rememberedPoints {
			known := r.history[series.Name]
			r.history[series.Name] = record.Series{Steps: append(known.Steps, series.Steps...), Values: append(known.Values, series.Values...)}
		}
		if _, ok := r.offsets[series.Name]; !ok {
			r.offsets[series.Name] = 0
			if latest := b.passed.Find(series.Name); latest != nil {
				r.offsets[series.Name] = max(0, latest.LastStep()+1-series.Steps[0])
			}
		}
		for i := range series.Steps {
			series.Steps[i] += r.offsets[series.Name]
		}
		b.passed.Add(series)
	}
	return b.pass(batch)
}

// setStatus changes only what the program sees. Its exit decides the run's status.
func (b *attached) setStatus(id int64, status string) error {
	b.runs[id-1].status, b.runs[id-1].end = status, time.Now()
	return nil
}

func (b *attached) folder(id int64, _ bool) (string, error) {
	_, err := b.run(id)
	return b.files, err
}

// A Source captures the MLflow calls of programs. The zero value is ready.
type Source struct{ Loopback }

// Attach points the program's MLflow client at us.
func (s *Source) Attach(run capture.Run) (env []string, detach func() error, err error) {
	address, forget, err := s.Loopback.Attach(run.Folder, func(batch Batch) error {
		run.Sink.Report(batch.Series...)
		run.Sink.Note(batch.Params, batch.Tags)
		return run.Sync()
	})
	env = append(loopback.BypassProxy(run.Env),
		"MLFLOW_TRACKING_URI="+address, "MLFLOW_RUN_ID=", "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT=true")
	return env, func() error { forget(); return nil }, err
}
