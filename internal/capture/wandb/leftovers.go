package wandb

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/capture/loopback"
)

const sentNothing = "The program started wandb, but nothing reached sweep. If the script gives wandb a host of its " +
	"own, or both mode=\"offline\" and dir, take that out."

// clientFolder is where the program's clients keep their logs, caches and staged files. They make it when they start.
func (p *program) clientFolder() string {
	return filepath.Join(p.run.Folder, ".wandb-client")
}

// collectLeftovers reads the runs that were offline, rescues files that were not uploaded, and tidies up.
func (p *program) collectLeftovers() error {
	if _, err := os.Stat(p.clientFolder()); err != nil {
		return nil // wandb has not run
	}
	ownRoot := filepath.Join(p.clientFolder(), "wandb")
	sharedRoot := filepath.Join(p.run.WorkFolder, "wandb") // Lightning asks for it by default
	var problems []error
	for _, root := range []string{ownRoot, sharedRoot} {
		for _, folder := range p.recentRunFolders(root) {
			problems = append(problems, p.collect(folder, root == ownRoot))
		}
		removeDanglingLinks(root)
	}
	if len(p.runs) == 0 {
		p.run.Announce(sentNothing)
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}

	// An offline run stays for `wandb sync`, and the resume file for resume="auto".
	entries, _ := os.ReadDir(ownRoot)
	for _, entry := range entries {
		if entry.IsDir() || entry.Name() == "wandb-resume.json" {
			return nil
		}
	}
	return os.RemoveAll(p.clientFolder())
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

// collect takes what is ours in one folder, which is named [offline-]run-DATE_TIME-ID.
func (p *program) collect(folder string, isPrivate bool) error {
	base, isOffline := strings.CutPrefix(filepath.Base(folder), "offline-")
	_, name, _ := strings.Cut(strings.TrimPrefix(base, "run-"), "-")
	log := filepath.Join(folder, "run-"+name+".wandb")
	if isOffline {
		if hostInLog(log) != p.host {
			return nil
		}
		p.run.Announce(takeOver)
		p.run.Announce(readLate)
		run := p.startRun(name)
		return errors.Join(p.readLog(run, log), p.keepFiles(folder, run, false))
	}

	run := p.findRun(name)
	if run == nil || !isPrivate && hostInLog(log) != p.host {
		return nil
	}
	if err := p.keepFiles(folder, run, true); err != nil {
		return err
	}
	return os.RemoveAll(folder)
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
