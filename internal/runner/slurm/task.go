package slurm

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// The starting process and its jobs speak only through files, in a folder called the spool:
//
//	SPOOL/BATCH/job.sh          one job array, whose Slurm name is BATCH
//	SPOOL/BATCH/N/order         what its N-th task is to run
//	SPOOL/BATCH/N/*.events      what the task reports, one file each time Slurm starts it
//	SPOOL/BATCH/N/stop-RUN      asks it to stop a run that was pruned
//	SPOOL/BATCH/N/output        what the script and Slurm print
const (
	scriptFile      = "job.sh"
	orderFile       = "order"
	eventsExtension = ".events"
	outputFile      = "output"
)

// filePoll is how often each side writes its files and looks at the other's.
const filePoll = 200 * time.Millisecond

// A spool is the folder of one sweep's batches.
type spool string

func (s spool) path(name string) string {
	return filepath.Join(string(s), name)
}

func (s spool) batches() []string {
	return subfolders(string(s))
}

func (s spool) task(batch string, index int) task {
	return task{batch: batch, index: index, folder: filepath.Join(s.path(batch), strconv.Itoa(index))}
}

// tasks returns the tasks of all batches.
func (s spool) tasks() []task {
	var tasks []task
	for _, batch := range s.batches() {
		for _, name := range subfolders(s.path(batch)) {
			if index, err := strconv.Atoi(name); err == nil {
				tasks = append(tasks, s.task(batch, index))
			}
		}
	}
	return tasks
}

func subfolders(folder string) []string {
	entries, _ := os.ReadDir(folder) // it may not exist yet
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// A task is one element of a job array.
type task struct {
	batch  string
	index  int
	folder string
}

func (t task) name() string {
	return t.batch + "/" + strconv.Itoa(t.index)
}

func (t task) path(name string) string {
	return filepath.Join(t.folder, name)
}

func (t task) writeOrder(o *order) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(o); err != nil {
		return err
	}
	if err := os.MkdirAll(t.folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(t.path(orderFile), encoded.Bytes(), 0o666)
}

func (t task) readOrder() (*order, error) {
	encoded, err := os.ReadFile(t.path(orderFile))
	if err != nil {
		return nil, err
	}
	var o order
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&o); err != nil {
		return nil, err
	}
	return &o, nil
}

// createEventFile returns a new file whose name sorts after those of the task's earlier starts.
func (t task) createEventFile() (*os.File, error) {
	name := fmt.Sprintf("%03d-%d%s", len(t.eventFiles()), time.Now().UnixNano(), eventsExtension)
	return os.Create(t.path(name))
}

// eventFiles returns the paths of the task's event files, oldest first.
func (t task) eventFiles() []string {
	entries, _ := os.ReadDir(t.folder) // a file system that is away looks like a quiet job
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == eventsExtension {
			paths = append(paths, t.path(entry.Name()))
		}
	}
	return paths
}

func (t task) stopPath(run int64) string {
	return t.path("stop-" + strconv.FormatInt(run, 10))
}

func (t task) requestStop(run int64) {
	_ = os.WriteFile(t.stopPath(run), nil, 0o666) // at worst the run goes on, and its events are ignored
}

func (t task) isStopRequested(run int64) bool {
	_, err := os.Stat(t.stopPath(run))
	return err == nil
}

// output returns what the script and Slurm have printed.
func (t task) output() string {
	text, _ := os.ReadFile(t.path(outputFile)) // a job that never started has none
	return string(text)
}
