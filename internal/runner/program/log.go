package program

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/words"
)

// A log keeps the start and the end of a program's output, so that gigabytes of it do not fill the disk.
const (
	logHead = 32 << 20
	logTail = 1 << 20
	// shortTail is for a log that could not be written.
	shortTail  = 16 << 10
	flushEvery = 250 * time.Millisecond
)

// lossMark stands where output is missing since it could not be written.
const lossMark = "\n[some output could not be written]\n"

// restartMark stands between the output of two starts of a run.
const restartMark = "\n[the run starts again]\n"

// The streams of a program.
const (
	standardOutput = 0
	standardError  = 1
)

// A runLog writes both streams to one file, in whole lines so that neither cuts into the other's.
type runLog struct {
	path string

	mutex     sync.Mutex
	file      *os.File // made at the first output
	written   int      // bytes of output, also those that were left out
	tail      []byte
	partial   [2][]byte // of each stream, the line that has not ended
	recent    [2][]byte // of each stream, the last bytes
	err       error
	headBytes int64       // the length of the file without the tail
	flushing  *time.Timer // while the tail has changed since it was written
}

// newLog goes on after the output of the run's earlier starts.
func newLog(path string) *runLog {
	l := &runLog{path: path}
	if earlier, err := os.Stat(path); err == nil {
		l.written = int(min(earlier.Size(), logHead))
		l.headBytes = earlier.Size()
		l.writeHead([]byte(restartMark))
	}
	return l
}

type logStream struct {
	log    *runLog
	stream int
}

// stream returns the writer for one stream. It keeps errors for close.
func (l *runLog) stream(stream int) io.Writer { return logStream{log: l, stream: stream} }

func (s logStream) Write(text []byte) (int, error) {
	const recentBytes = 1024
	const longestHeldLine = 64 << 10
	l := s.log
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.recent[s.stream] = keepEnd(l.recent[s.stream], text, recentBytes)
	pending := append(l.partial[s.stream], text...)
	ended := bytes.LastIndexAny(pending, "\r\n") + 1
	if len(pending)-ended > longestHeldLine {
		ended = len(pending)
	}
	l.keep(pending[:ended])
	l.partial[s.stream] = append(pending[:0], pending[ended:]...)
	return len(text), nil
}

// keep writes what fits the head, and remembers the rest for the tail.
func (l *runLog) keep(text []byte) {
	room := min(len(text), max(logHead-l.written, 0))
	l.written += len(text)
	l.writeHead(text[:room])
	if l.err != nil {
		l.tail = keepEnd(l.tail, text, shortTail)
		return
	}
	l.tail = keepEnd(l.tail, text[room:], logTail)
	if room < len(text) && l.flushing == nil {
		l.flushing = time.AfterFunc(flushEvery, l.flush)
	}
}

// flush saves the tail so far, for the case that this process is killed.
func (l *runLog) flush() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.flushing != nil {
		l.flushing = nil
		l.writeTail()
	}
}

// keepEnd appends text, and keeps from n to 2n of the last bytes.
func keepEnd(kept, text []byte, n int) []byte {
	if len(text) > n {
		return append(kept[:0], text[len(text)-n:]...)
	}
	kept = append(kept, text...)
	if len(kept) > 2*n {
		kept = append(kept[:0], kept[len(kept)-n:]...)
	}
	return kept
}

func (l *runLog) writeHead(text []byte) {
	if len(text) > 0 && l.err == nil && l.writeAfterHead(text) {
		l.headBytes += int64(len(text))
	}
}

// writeTail replaces the one that was written before.
func (l *runLog) writeTail() {
	var mark []byte
	if l.err != nil {
		mark = []byte(lossMark)
	} else if skipped := l.written - logHead - len(l.tail); skipped > 0 {
		mark = fmt.Appendf(nil, "\n[%s bytes left out]\n", words.Number(skipped))
	}
	text := slices.Concat(mark, l.tail)
	if len(text) > 0 && l.writeAfterHead(text) {
		l.err = cmp.Or(l.err, l.file.Truncate(l.headBytes+int64(len(text))))
	}
}

// writeAfterHead reports whether it succeeded. If not, it gives back half of the log's space,
// since on a full disk the database needs that more.
func (l *runLog) writeAfterHead(text []byte) bool {
	if l.file == nil {
		file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			l.err = err
			return false
		}
		l.file = file
	}
	_, err := l.file.WriteAt(text, l.headBytes)
	if err != nil {
		l.err = cmp.Or(l.err, err)
		l.headBytes /= 2
		// The first error is the one to tell of.
		_ = l.file.Truncate(l.headBytes)
		_, _ = l.file.WriteAt([]byte(lossMark), l.headBytes)
	}
	return err == nil
}

// lastError returns the last line of standard error, which usually holds the reason for a failure.
func (l *runLog) lastError() string {
	return words.Shorten(LastLines(string(l.recent[standardError]), 1), 200)
}

// LastLines returns the end of some output, made safe to show.
func LastLines(output string, n int) string {
	const longLine = 500
	end := output[max(0, len(output)-longLine*n):]
	lines := strings.Split(strings.TrimSpace(words.Screen(end)), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

func (l *runLog) close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.keep(l.partial[standardOutput])
	if len(l.partial[standardOutput]) > 0 && len(l.partial[standardError]) > 0 {
		l.keep([]byte("\n"))
	}
	l.keep(l.partial[standardError])
	l.flushing = nil
	l.writeTail()
	if l.file == nil {
		return l.err
	}
	return cmp.Or(l.err, l.file.Close())
}

var cutMark = words.Pattern(`\n\[[\d,]+ bytes left out\]\n`)

// isCut reports whether a log lacks some of the output.
func isCut(log []byte) bool {
	return len(log) > logHead && cutMark().Match(log[logHead:]) || bytes.Contains(log, []byte(lossMark))
}
