package tensorboard

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/words"
)

// Linux shows processes here. Elsewhere nothing is found, so no writer is known.
const processFolder = "/proc"

// rankVariables are those in which launchers tell a process which copy it is. The hook reads the same ones.
var rankVariables = []string{"RANK", "LOCAL_RANK", "NODE_RANK", "SLURM_PROCID", "OMPI_COMM_WORLD_RANK", "PMI_RANK"}

// A writer is a living process that writes an event file.
type writer struct {
	// marker is the entry of its environment that says which run it is part of, or "".
	marker string
	rank   int
}

// writerOf returns the process with an id, if it is alive.
func writerOf(pid string) (writer, bool) {
	if pid == "" {
		return writer{}, false
	}
	// It is empty for a process that has ended.
	environment, err := os.ReadFile(filepath.Join(processFolder, pid, "environ"))
	if err != nil || len(environment) == 0 {
		return writer{}, false
	}
	entries := strings.Split(string(environment), "\x00")
	w := writer{rank: rankIn(entries)}
	for _, entry := range entries {
		if strings.HasPrefix(entry, journalVariable+"=") {
			w.marker = entry
		}
	}
	return w, true
}

// rankIn returns the rank that an environment gives. What it inherited from us is our own rank, as under srun.
func rankIn(env []string) int {
	highest := 0
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(rankVariables, name) && value != os.Getenv(name) {
			rank, _ := strconv.Atoi(value) // anything else counts as 0
			highest = max(highest, rank)
		}
	}
	return highest
}

// fileName matches events.out.tfevents.TIME.REST, where REST is HOST.PID.N or only HOST.
var fileName = words.Pattern(`tfevents\.(\d+)(?:\.\d+)?\.(.*)`)

var pidAndCount = words.Pattern(`^\.(\d+)\.\d`)

// parseName returns the Unix time in a file's name, or 0, and the id of the process on this host that it names, or "".
func parseName(path string) (created int64, pid string) {
	parts := fileName().FindStringSubmatch(filepath.Base(path))
	if parts == nil {
		return 0, ""
	}
	created, _ = strconv.ParseInt(parts[1], 10, 64) // too many digits give the highest number
	if rest, isLocal := strings.CutPrefix(parts[2], hostName()); isLocal {
		if match := pidAndCount().FindStringSubmatch(rest); match != nil {
			pid = match[1]
		}
	}
	return created, pid
}

// hostName is "" if it is not known, and then matches no file.
var hostName = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

// soleHolder returns a process that holds a file open for writing, if all that do are of one run.
func soleHolder(path string, holders func() map[string][]writer) (writer, bool) {
	// Until the second in its name is over, another writer may choose the same name.
	if created, _ := parseName(path); created == time.Now().Unix() {
		return writer{}, false
	}
	writers := holders()[path]
	if len(writers) == 0 || slices.ContainsFunc(writers, func(w writer) bool { return w.marker != writers[0].marker }) {
		return writer{}, false
	}
	return writers[0], true
}

// openWriters returns, for each event file that is open for writing, the processes that hold it.
func openWriters() map[string][]writer {
	const ownerMayWrite = 0o200
	writers := map[string][]writer{}
	processes, _ := os.ReadDir(processFolder) // what cannot be seen cannot be told
	for _, process := range processes {
		if _, err := strconv.Atoi(process.Name()); err != nil {
			continue
		}
		folder := filepath.Join(processFolder, process.Name(), "fd")
		descriptors, _ := os.ReadDir(folder)
		for _, descriptor := range descriptors {
			target, err := os.Readlink(filepath.Join(folder, descriptor.Name()))
			if err != nil || !isEventFile(filepath.Base(target)) {
				continue
			}
			// The link's mode shows how the file was opened.
			link, err := descriptor.Info()
			if err != nil || link.Mode()&ownerMayWrite == 0 {
				continue
			}
			if w, alive := writerOf(process.Name()); alive {
				writers[target] = append(writers[target], w)
			}
		}
	}
	return writers
}
