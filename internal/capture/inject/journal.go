package inject

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"
)

// A Journal is what one hook tells about one start of a run. Its file exists only once the hook has had news.
type Journal struct {
	// Marker is the entry of the environment that names the journal. No process outside the run has it.
	Marker string

	path    string
	offset  int64
	exists  bool
	failure string
}

// Read visits the entries that have been added since the last call.
func Read[Entry any](j *Journal, visit func(Entry)) {
	file, err := os.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) && !j.exists {
		return
	}
	if err != nil {
		j.fail(err)
		return
	}
	defer file.Close()
	j.exists = true
	info, err := file.Stat()
	if err != nil {
		j.fail(err)
		return
	}
	// Stopping at today's end keeps a fast writer from holding back the report.
	lines := bufio.NewReader(io.NewSectionReader(file, j.offset, info.Size()-j.offset))
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			j.fail(err)
			return
		}
		j.offset += int64(len(line))
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			j.fail(err)
			continue
		}
		visit(entry)
	}
}

func (j *Journal) fail(err error) { j.failure = cmp.Or(j.failure, err.Error()) }

// Close removes the journal. It returns why entries may be missing from it, or "".
func (j *Journal) Close() (failure string) {
	failurePath := j.path + ".failed"
	// What is left behind here goes with the whole folder.
	if j.exists {
		_ = os.Remove(j.path)
	}
	text, err := os.ReadFile(failurePath)
	if err != nil {
		return j.failure
	}
	_ = os.Remove(failurePath)
	firstLine, _, _ := strings.Cut(string(text), "\n")
	return cmp.Or(firstLine, "no space left for temporary files")
}

// pollInterval is how long a point may wait before it is reported.
const pollInterval = 100 * time.Millisecond

// Poll calls poll at short intervals. No call is under way, or follows, once stop has returned.
// A run that ends within the first interval costs no goroutine.
func Poll(poll func()) (stop func()) {
	var mutex sync.Mutex
	var timer *time.Timer
	stopped := false
	mutex.Lock()
	defer mutex.Unlock()
	timer = time.AfterFunc(pollInterval, func() {
		mutex.Lock()
		defer mutex.Unlock()
		if !stopped {
			poll()
			timer.Reset(pollInterval)
		}
	})
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		stopped = true
		timer.Stop()
	}
}
