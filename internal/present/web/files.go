package web

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/words"
)

// This file shows what a program wrote. None of it can be trusted: a link may lead out of the folder, a file may be a
// pipe that never ends, and its text may be a script.

var errNoFile = errors.New("the run has no such file")

// openFolder opens a folder among the runs' files, through which nothing outside it can be reached.
func (v *visit) openFolder(folder string) (*os.Root, error) {
	all, err := os.OpenRoot(v.reader.Root)
	if err != nil {
		return nil, errNoFile
	}
	defer all.Close()
	relative, _ := filepath.Rel(v.reader.Root, folder) // it lies within
	root, err := all.OpenRoot(relative)
	if err != nil {
		return nil, errNoFile
	}
	return root, nil
}

// openPlain opens nothing but a regular file, and returns its size.
func openPlain(root *os.Root, name string) (*os.File, int64, error) {
	file, err := root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, errNoFile
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, errors.Join(errNoFile, file.Close())
	}
	return file, info.Size(), nil
}

// A filesPart lists a page of what a run's folder holds now.
type filesPart struct {
	frame
	Images, Others []shownFile
	Previous, Next string // changes of the address
}

type shownFile struct {
	Path, Size string
	Address    string // empty if it is no plain file of the run's
	IsImage    bool
	Text       string // its start, if it is text
	IsCut      bool
	IsOpen     bool
}

const (
	pageFiles    = 60
	previewBytes = 32 << 10
	// Up to openFiles texts are shown unfolded.
	openFiles = 3
)

func (p *filesPart) fill(v *visit) error {
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return err
	}
	root, err := v.openFolder(v.reader.Folder(run.UID))
	if err != nil {
		return nil // it has written nothing
	}
	defer root.Close()
	paths := firstFiles(root, max(v.count("files"), 1)*pageFiles+1)
	page := v.pager("files", len(paths), pageFiles)
	p.Previous = page.Previous
	p.Next = page.Next
	texts := 0
	for _, name := range paths[page.offset:page.To] {
		file := preview(root, run, name)
		if file.Text != "" {
			texts++
			file.IsOpen = texts <= openFiles
		}
		if file.IsImage {
			p.Images = append(p.Images, file)
		} else {
			p.Others = append(p.Others, file)
		}
	}
	return nil
}

// firstFiles returns at most n paths, in order.
func firstFiles(root *os.Root, n int) []string {
	var paths []string
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, unreadable error) error {
		if len(paths) == n {
			return fs.SkipAll
		}
		if unreadable == nil && !entry.IsDir() {
			paths = append(paths, name)
		}
		return nil
	})
	return paths
}

func preview(root *os.Root, run *database.Run, name string) shownFile {
	shown := shownFile{Path: words.Line(name)}
	file, size, err := openPlain(root, name)
	if err != nil {
		return shown
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, previewBytes)) // what cannot be read is not previewed
	shown.Size = sizeText(size)
	shown.Address = link("/file", "id", run.ID, "path", name)
	shown.IsImage = imageType(name, start) != ""
	shown.IsCut = size > previewBytes
	if shown.IsCut { // perhaps within a character
		start = bytes.TrimRightFunc(start, func(r rune) bool { return r == utf8.RuneError })
	}
	if !shown.IsImage && utf8.Valid(start) && !slices.Contains(start, 0) {
		shown.Text = words.Screen(string(start))
	}
	return shown
}

const svgType = "image/svg+xml"

// imageType returns "" for anything but an image that browsers show.
func imageType(name string, start []byte) string {
	if sniffed := http.DetectContentType(start); strings.HasPrefix(sniffed, "image/") {
		return sniffed
	}
	if strings.EqualFold(path.Ext(name), ".svg") && bytes.Contains(start, []byte("<svg")) {
		return svgType
	}
	return ""
}

func sizeText(size int64) string {
	const step = 1000
	amount := float64(size)
	units := []string{"B", "kB", "MB", "GB", "TB"}
	for len(units) > 1 && amount >= step-0.5 {
		amount /= step
		units = units[1:]
	}
	return fmt.Sprintf("%.3g %s", amount, units[0])
}

func serveFile(v *visit, w http.ResponseWriter, r *http.Request) error {
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return err
	}
	root, err := v.openFolder(v.reader.Folder(run.UID))
	if err != nil {
		return err
	}
	defer root.Close()
	file, _, err := openPlain(root, v.get("path"))
	if err != nil {
		return err
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, previewBytes)) // sending it then fails too
	send(w, r, file, path.Base(v.get("path")), imageType(v.get("path"), start))
	return nil
}

// send shows an image of pixels, and lets all else only be saved. An SVG file can still be shown by an img element,
// where its scripts do not run. The sandbox takes this server's origin from whatever a browser opens nonetheless.
func send(w http.ResponseWriter, r *http.Request, file *os.File, name, imageType string) {
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", cmp.Or(imageType, "application/octet-stream"))
	if imageType == "" || imageType == svgType {
		setDownload(w, name)
	}
	http.ServeContent(w, r, "", time.Time{}, file)
}
