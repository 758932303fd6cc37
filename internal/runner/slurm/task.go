package slurm

import (
	"bytes"
	"crypto/sha256"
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
//	SPOOL/BATCH/clusters        the clusters that it may be on
//	SPOOL/BATCH/N/order         what its N-th task is to run
//	SPOOL/BATCH/N/*.events      what the task reports, one file each time Slurm starts it
//	SPOOL/BATCH/N/stop-RUN      asks it to stop a run that was pruned
//	SPOOL/BATCH/N/output        what the script and Slurm print
const (
	scriptFile      = "job.sh"
	clustersFile    = "clusters"
	orderFile       = "order"
	eventsExtension = ".events"
	outputFile      = "output"
)

// The spool holds the sweep's parameters and results, and code that runs as its user, so it is theirs alone.
const (
	privateFile       = 0o600
	privateFolder     = 0o700
	privateExecutable = 0o700
)

// filePoll is how often each side writes its files and looks at the other's.
const filePoll = 200 * time.Millisecond

// A spool is the folder of one sweep's batches.
type spool string

// SpoolName returns the name of a sweep's spool within the database's shared folder.
func SpoolName(sweep string) string { return fmt.Sprintf("slurm-%.6x", sha256.Sum256([]byte(sweep))) }

// create makes the spool, or closes one that exists to others.
func (s spool) create() error {
	if err := os.MkdirAll(string(s), privateFolder); err != nil {
		return err
	}
	return os.Chmod(string(s), privateFolder)
}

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
	if err := os.MkdirAll(t.folder, privateFolder); err != nil {
		return err
	}
	// Slurm appends to this file, and would create it by the umask.
	if err := os.WriteFile(t.path(outputFile), nil, privateFile); err != nil {
		return err
	}
	return os.WriteFile(t.path(orderFile), encoded.Bytes(), privateFile)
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
	return os.OpenFile(t.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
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
	_ = os.WriteFile(t.stopPath(run), nil, privateFile) // at worst the run goes on, and its events are ignored
}

func (t task) isStopRequested(run int64) bool {
	_, err := os.Stat(t.stopPath(run))
	return err == nil
}

// output returns what the script and Slurm have printed.
func (t task) output() string {
	text, _ := os.ReadFile(t.path(outputFile)) // without it there is only less to tell
	return string(text)
}
