package wandb

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/support/paths"
)

const (
	sentNothing = "The program started wandb, but no run reached sweep. If the script gives wandb a host of its " +
		"own, or both mode=\"offline\" and dir, take that out."
	droppedRows = "wandb dropped calls of log whose step was lower than an earlier one, so points are missing. " +
		"Give such metrics a step metric of their own, with define_metric."
)

// clientFolder is where the program's clients keep a folder for each wandb run. They make it when they start.
func (p *program) clientFolder() string {
	return filepath.Join(p.run.Folder, "wandb")
}

// cacheFolder is for the clients' debug logs and copies of artifacts.
func (p *program) cacheFolder() string {
	return filepath.Join(p.clientFolder(), "cache")
}

// collectLeftovers reads the runs that were offline, rescues files that were not uploaded, and tidies up.
func (p *program) collectLeftovers() error {
	if _, err := os.Stat(p.clientFolder()); err != nil {
		return nil // wandb has not run
	}
	sharedRoot, err := filepath.Abs(filepath.Join(p.run.WorkFolder, "wandb")) // Lightning asks for it by default
	if err != nil {
		return err
	}
	var problems []error
	for _, root := range slices.Compact([]string{p.clientFolder(), sharedRoot}) {
		for _, folder := range p.recentRunFolders(root) {
			problems = append(problems, p.collect(folder, root == p.clientFolder()))
		}
		removeDanglingLinks(root)
	}
	if len(p.runs) == 0 {
		p.run.Announce(sentNothing)
	}
	// An offline run stays whole, for `wandb sync`, and the cache has its artifacts.
	if !slices.ContainsFunc(p.runs, func(run *clientRun) bool { return run.offline }) {
		problems = append(problems, paths.RemoveAll(p.cacheFolder()))
	}
	_ = os.Remove(p.clientFolder()) // if it is empty; resume="auto" keeps a file there
	return errors.Join(problems...)
}

// clockSlack allows for file systems whose times are coarse, or come from another machine.
const clockSlack = time.Minute

// recentRunFolders lists, from the oldest, the folders of the wandb runs that may be this program's.
func (p *program) recentRunFolders(root string) []string {
	entries, _ := os.ReadDir(root) // there may be none
	var folders []string
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(strings.TrimPrefix(entry.Name(), "offline-"), "run-") {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(p.attached.Add(-clockSlack)) {
			folders = append(folders, filepath.Join(root, entry.Name()))
		}
	}
	return folders
}

// collect takes what is ours in the folder of one wandb run.
func (p *program) collect(folder string, isPrivate bool) error {
	logs, _ := fs.Glob(os.DirFS(folder), "run-*.wandb") // the pattern is valid
	if len(logs) == 0 {
		return nil
	}
	name := strings.TrimSuffix(strings.TrimPrefix(logs[0], "run-"), ".wandb")
	log := filepath.Join(folder, logs[0])
	if strings.HasPrefix(filepath.Base(folder), "offline-") {
		if hostInLog(log) != p.host {
			return nil
		}
		p.run.Announce(takeOver)
		p.run.Announce(readLate)
		p.checkDroppedRows(folder)
		run := p.startRun(name)
		return errors.Join(p.readLog(run, log), p.keepFiles(folder, run, false))
	}

	run := p.findRun(name)
	if run == nil || !isPrivate && hostInLog(log) != p.host {
		return nil
	}
	p.checkDroppedRows(folder)
	if err := p.keepFiles(folder, run, true); err != nil {
		return err
	}
	return paths.RemoveAll(folder)
}

// checkDroppedRows looks in the client's debug log for rows that it never sent.
func (p *program) checkDroppedRows(folder string) {
	file, err := os.Open(filepath.Join(folder, "logs", "debug-internal.log"))
	if err != nil {
		return // the client has printed a warning too
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if strings.Contains(lines.Text(), "ignoring partial history record") {
			p.run.Announce(droppedRows)
			return
		}
	}
}

// keepFiles puts the files of wandb.run.dir among the uploads. A run that is killed has not sent them all.
// If the folder is about to go, they are moved where that is possible.
func (p *program) keepFiles(folder string, run *clientRun, mayMove bool) error {
	files := filepath.Join(folder, "files")
	return fs.WalkDir(os.DirFS(files), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		source := filepath.Join(files, name)
		target := filepath.Join(run.Folder, name)
		if mayMove && entry.Type().IsRegular() && move(source, filepath.Join(p.run.Folder, target)) {
			return nil
		}
		// A link is from wandb.save. By now another run may have written to its file, so an upload is better.
		if _, err := os.Stat(filepath.Join(p.run.Folder, target)); err == nil && !entry.Type().IsRegular() {
			return nil
		}
		return p.copyFile(source, target)
	})
}

func move(source, target string) bool {
	return os.MkdirAll(filepath.Dir(target), 0o777) == nil && os.Rename(source, target) == nil
}

func (p *program) copyFile(source, target string) error {
	if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() {
		return nil // a link to nothing, or to a folder
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	return loopback.Store(p.run.Folder, target, file)
}

// removeDanglingLinks removes the client's links to the latest run's folder, once that is gone.
func removeDanglingLinks(root string) {
	for _, name := range []string{"latest-run", "debug.log", "debug-internal.log"} {
		link := filepath.Join(root, name)
		if _, err := os.Stat(link); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(link) // there may be none
		}
	}
}
