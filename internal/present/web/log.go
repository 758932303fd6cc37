package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/crashes"
	"github.com/sweep/sweep/internal/support/words"
)

// A logPart shows some lines of a run's output: its end, those around one line, or those that hold a text.
type logPart struct {
	frame
	Lines    []logLine
	Total    int
	Matches  int // lines, in a search
	IsSearch bool
	AtEnd    bool
	IsCut    bool // only the end of the file was read
	Download string
	// These are changes of the address, or "".
	Earlier, Later, Start, Traceback string
}

type logLine struct {
	Number int
	// The text is divided around what was sought.
	Before, Found, After string
	IsMarked             bool
}

const (
	logLines    = 400
	longestLine = 4000
	// mostLogBytes is well above what a run keeps of its output.
	mostLogBytes = 256 << 20
	// tracebackLine, in place of a number, asks for the start of the last traceback.
	tracebackLine = "traceback"
)

func (v *visit) openLog(run *database.Run) (*os.File, int64, error) {
	folder, name := filepath.Split(v.reader.Log(run.UID))
	root, err := v.openFolder(folder)
	if err != nil {
		return nil, 0, err
	}
	defer root.Close()
	return openPlain(root, name)
}

func (p *logPart) fill(v *visit) error {
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return err
	}
	file, size, err := v.openLog(run)
	if err != nil {
		return nil // it has printed nothing
	}
	defer file.Close()
	p.IsCut = size > mostLogBytes
	log := make([]byte, min(size, mostLogBytes))
	n, err := file.ReadAt(log, size-int64(len(log)))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	p.Download = link("/log", "id", run.ID)
	p.show(v, log[:n])
	return nil
}

// A lineAt is a line of a log, without its text.
type lineAt struct{ number, start int }

func (p *logPart) show(v *visit, log []byte) {
	sought := strings.ToLower(v.get("find"))
	p.IsSearch = sought != ""
	lines := p.findLines(log, sought)
	p.Matches = len(lines)

	marked := v.count("line")
	if traceback := crashes.Last(log); traceback > 0 {
		p.Traceback = change("line", tracebackLine, "find", "", "upto", "")
		if v.get("line") == tracebackLine {
			marked = traceback
		}
	}
	end := len(lines)
	if v.count("upto") > 0 {
		end = v.count("upto")
	} else if marked > 0 && !p.IsSearch {
		end = marked + logLines/2
	}
	end = min(max(end, logLines), len(lines))
	first := max(end-logLines, 0)
	p.AtEnd = !v.query.Has("upto") && marked == 0
	if first > 0 {
		p.Earlier = change("upto", first, "line", "")
		p.Start = change("upto", "", "line", 1, "find", "")
	}
	if end < len(lines) {
		p.Later = change("upto", end+logLines, "line", "")
	}
	for _, at := range lines[first:end] {
		text, _, _ := bytes.Cut(log[at.start:], []byte("\n"))
		line := lineAround(string(text), sought)
		line.Number = at.number
		line.IsMarked = at.number == marked
		p.Lines = append(p.Lines, line)
	}
}

// findLines counts the lines, and returns those that hold a text in lower case.
func (p *logPart) findLines(log []byte, sought string) []lineAt {
	var lines []lineAt
	start := 0
	for line := range bytes.Lines(log) {
		p.Total++
		if sought == "" || holds(line, sought) {
			lines = append(lines, lineAt{number: p.Total, start: start})
		}
		start += len(line)
	}
	return lines
}

func holds(line []byte, sought string) bool {
	if bytes.IndexByte(line, '\x1b') >= 0 { // colours may divide the words
		line = words.Styles().ReplaceAll(line, nil)
	}
	return bytes.Contains(bytes.ToLower(line), []byte(sought))
}

// lineAround shortens a long line, but keeps what was sought.
func lineAround(raw, sought string) logLine {
	text := words.Screen(raw)
	if sought != "" && !holds([]byte(text), sought) { // it was in a state of the line that was drawn over
		text = words.Lines(strings.ReplaceAll(words.Styles().ReplaceAllString(raw, ""), "\r", " "))
	}
	lower := strings.ToLower(text)
	at := strings.Index(lower, sought)
	if sought == "" || at < 0 || len(lower) != len(text) {
		return logLine{Before: words.Shorten(text, longestLine)}
	}
	line := logLine{Before: text[:at], Found: text[at : at+len(sought)]}
	line.After = words.Shorten(text[at+len(sought):], longestLine)
	if at > longestLine {
		line.Before = "…" + strings.ToValidUTF8(text[at-longestLine/10:at], "")
	}
	return line
}

func serveLog(v *visit, w http.ResponseWriter, r *http.Request) error {
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return err
	}
	file, _, err := v.openLog(run)
	if err != nil {
		return err
	}
	defer file.Close()
	send(w, r, file, fmt.Sprintf("run-%d.log", run.ID), "")
	return nil
}
