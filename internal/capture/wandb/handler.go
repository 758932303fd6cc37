package wandb

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/sweep/sweep/internal/capture/loopback"
)

// maxRequestBytes limits a request that is not a file. The client keeps its own under 10 MiB.
const maxRequestBytes = 256 << 20

// ServeHTTP answers the program's clients. A failure is a 400, since they retry most others for minutes.
func (p *program) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := p.route(w, r)
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		answer = errorAnswer(err)
	}
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}

func (p *program) route(w http.ResponseWriter, r *http.Request) (object, error) {
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	switch {
	case r.Method == http.MethodPost && r.URL.Path == "/graphql":
		return p.graphQL(body)
	case r.Method == http.MethodPost && path.Base(r.URL.Path) == "file_stream":
		return object{"limits": object{}}, p.announceLoss(p.fileStream(path.Base(path.Dir(r.URL.Path)), body))
	case r.Method == http.MethodPut && r.URL.Path == "/upload":
		return object{}, p.announceLoss(p.upload(r))
	case r.Method == http.MethodGet && r.URL.Path == "/manifest":
		return p.manifest(r.URL.Query().Get("id"))
	}
	return nil, refusal(r.Method + " " + r.URL.Path)
}

func errorAnswer(err error) object {
	return object{"errors": []object{{"message": err.Error()}}}
}

func refusal(call string) error {
	return fmt.Errorf("sweep stands in for W&B, and cannot answer %s; to reach W&B, %s", call, howToTurnOff)
}

// announceLoss tells the user of an error that the client would only write to its debug log.
func (p *program) announceLoss(err error) error {
	if err != nil {
		p.run.Announce(fmt.Sprintf("Something that was logged with wandb is lost: %v.", err))
	}
	return err
}

// A streamRequest carries new lines of a run's history, and its whole summary.
type streamRequest struct {
	Files struct {
		History chunk `json:"wandb-history.jsonl"`
		Summary chunk `json:"wandb-summary.json"`
	}
	Complete bool
	ExitCode int
}

type chunk struct {
	Offset  int // the number of the first line
	Content []string
}

func (p *program) fileStream(name string, body *json.Decoder) error {
	var request streamRequest
	if err := body.Decode(&request); err != nil {
		return fmt.Errorf("cannot read a part of the history: %w", err)
	}
	err := p.absorb(name, request)
	// The client forgets what we acknowledge.
	return errors.Join(err, p.run.Sync())
}

func (p *program) absorb(name string, request streamRequest) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	run := p.findRun(name)
	if run == nil {
		return fmt.Errorf("this program has started no wandb run %q", name)
	}
	p.requests++
	run.session.last = p.requests
	history := request.Files.History
	for i, line := range history.Content {
		// To refuse one line would make the client give up on all later ones.
		_ = p.announceLoss(p.addLine(run, history.Offset+i, line))
	}
	if lines := request.Files.Summary.Content; len(lines) > 0 {
		_ = p.announceLoss(run.setSummary(lines[len(lines)-1]))
	}
	if request.Complete {
		run.ended = true
		run.succeeded = request.ExitCode == 0
		p.reportEnd(run)
	}
	p.curves.flush()
	return nil
}

// filesFolder is where uploads go, inside the run's folder. A program's later wandb runs get it with -2, and so on.
const filesFolder = "wandb-files"

// uploadAddress returns where the client shall send a file, given by its path inside the run's folder.
func (p *program) uploadAddress(name string) string {
	return p.address + "/upload?name=" + url.QueryEscape(name)
}

func (p *program) upload(r *http.Request) error {
	name := r.URL.Query().Get("name")
	// The rest of the run's folder is the program's and sweep's.
	if !strings.HasPrefix(path.Clean(name), filesFolder) {
		return fmt.Errorf("the path %q leads out of the folder for wandb's files", name)
	}
	return loopback.StoreUpload(p.run.Folder, name, r)
}
