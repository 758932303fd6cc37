package slurm

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sweep/sweep/sweep"
)

// The starting process and its jobs speak only through files:
//
//	SPOOL/BATCH/job.sh          one job array, whose Slurm name is BATCH
//	SPOOL/BATCH/N/order         what its N-th task is to run
//	SPOOL/BATCH/N/*.events      what the task reports, one file each time Slurm starts it
//	SPOOL/BATCH/N/stop-RUN      asks it to stop a run that was pruned
//	SPOOL/BATCH/N/output        what the script and Slurm print

// An order tells a task what to run.
type order struct {
	SpecPath, SpecText string
	Task, Fingerprint  string
	Problem            int64
	Rule               string // of pruning
	Configs            []*sweep.Config
	Cohort             bool
	RunsRoot           string
}

// A task is one element of a job array.
type task struct {
	batch  string
	index  int
	folder string
}

func (t task) path(name string) string { return filepath.Join(t.folder, name) }

func (t task) stopPath(run int64) string { return t.path("stop-" + strconv.FormatInt(run, 10)) }

func (t task) eventFiles() []string {
	entries, _ := os.ReadDir(t.folder) // a file system that is away looks like a quiet job
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".events" {
			paths = append(paths, t.path(entry.Name()))
		}
	}
	return paths
}

func (t task) write(o *order) error {
	var text bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&text).Encode(o), os.MkdirAll(t.folder, 0o777)); err != nil {
		return err
	}
	return os.WriteFile(t.path("order"), text.Bytes(), 0o666)
}

func (t task) read() (*order, error) {
	text, err := os.ReadFile(t.path("order"))
	if err != nil {
		return nil, err
	}
	o := new(order)
	return o, gob.NewDecoder(bytes.NewReader(text)).Decode(o)
}

// A frame is some events, written in one piece behind their length. Done marks a task that ended by itself.
type frame struct {
	Events []sweep.Event
	Done   bool
}

func (f frame) writeTo(file io.Writer) error {
	text := bytes.NewBuffer(make([]byte, 4))
	if err := gob.NewEncoder(text).Encode(f); err != nil {
		return err
	}
	binary.LittleEndian.PutUint32(text.Bytes(), uint32(text.Len()-4))
	_, err := file.Write(text.Bytes())
	return err
}

// readFrames visits the whole frames from an offset on, and returns the offset after them.
// It opens the file anew each time, which is when a network file system shows what others wrote.
func readFrames(path string, offset int64, visit func(frame)) int64 {
	file, err := os.Open(path)
	if err != nil {
		return offset
	}
	defer file.Close()
	for {
		var length uint32
		var f frame
		if binary.Read(io.NewSectionReader(file, offset, 4), binary.LittleEndian, &length) != nil ||
			gob.NewDecoder(io.NewSectionReader(file, offset+4, int64(length))).Decode(&f) != nil {
			return offset
		}
		visit(f)
		offset += 4 + int64(length)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
