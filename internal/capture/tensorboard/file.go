package tensorboard

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// startSize is how much of a file's start is compared between reads. It covers the time in the first record.
const startSize = 24

var (
	errEarlier   = errors.New("it was begun before the run")
	errRewritten = errors.New("another writer has begun it again")
)

// isEventFile applies TensorBoard's own test to a file's name.
func isEventFile(name string) bool {
	return strings.Contains(name, "tfevents") && !strings.HasSuffix(name, ".profile-empty")
}

// An eventFile is one file of a run, and how far it has been read.
type eventFile struct {
	path string
	// folder holds the words of the path that may qualify a name.
	folder string
	rank   int
	// ignored is set if the file itself is not to be read, or not any more.
	ignored bool
	// relayed is set if its scalars come through the journal.
	relayed bool
	// trains is set once it has had a scalar that is not about held-out data.
	trains bool

	offset int64
	start  []byte
	// latest is the highest time in the file so far.
	latest float64
}

func newEventFile(path string, rank int) *eventFile {
	return &eventFile{path: path, folder: folderWords(filepath.Dir(path)), rank: rank}
}

// A point is one scalar, and where it was found.
type point struct {
	taggedValue
	file *eventFile
	step int64
	time float64
	// order sorts the points of several files by time, and keeps those of one file as they are.
	order float64
}

func (f *eventFile) appendPoints(points []point, e event) []point {
	if e.time > f.latest {
		f.latest = e.time
	}
	for _, value := range e.scalars {
		points = append(points, point{taggedValue: value, file: f, step: e.step, time: e.time, order: f.latest})
	}
	return points
}

// read returns the points that have been added, up to any error. The file must not be older than the Unix time since.
// It is not kept open, which on NFS and Windows would keep the program from removing its folder.
func (f *eventFile) read(since float64) ([]point, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := f.checkStart(file, info); err != nil {
		return nil, err
	}
	var points []point
	first := f.offset == 0
	size := info.Size() - f.offset
	done, err := readEvents(io.NewSectionReader(file, f.offset, size), size, func(e event) error {
		if first && isBefore(e.time, since) {
			return errEarlier
		}
		if !first && e.isHeader {
			return errRewritten
		}
		first = false
		points = f.appendPoints(points, e)
		return nil
	})
	f.offset += done
	return points, err
}

// checkStart makes sure that this is still the file that was read before.
func (f *eventFile) checkStart(file *os.File, info fs.FileInfo) error {
	if info.Size() < f.offset {
		return errRewritten
	}
	start := make([]byte, min(startSize, info.Size()))
	if _, err := file.ReadAt(start, 0); err != nil {
		return err
	}
	if !bytes.HasPrefix(start, f.start) {
		return errRewritten
	}
	f.start = start
	return nil
}

// isBefore compares Unix times. TensorFlow gives the first in whole seconds, and 0 stands for none.
func isBefore(time, since float64) bool {
	if time == math.Floor(time) {
		since = math.Floor(since)
	}
	return time > 0 && time < since
}
