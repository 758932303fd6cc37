package program

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/words"
)

// A log keeps the start and the end of a program's output, so that gigabytes of it do not fill the disk.
const (
	logHead = 32 << 20
	logTail = 1 << 20
)

type runLog struct {
	path string

	mutex   sync.Mutex
	file    *os.File // made at the first output
	written int
	tail    []byte
	recent  [2][]byte // of each stream
	err     error
}

// newLog goes on after the output of the run's earlier starts.
func newLog(path string) *runLog {
	l := &runLog{path: path}
	if earlier, err := os.Stat(path); err == nil {
		l.written = int(min(earlier.Size(), logHead))
		l.write([]byte("\n[the run starts again]\n"))
	}
	return l
}

type writerFunc func([]byte)

func (f writerFunc) Write(text []byte) (int, error) { f(text); return len(text), nil }

// stream returns the writer for standard output (0) or error (1). It keeps errors for close.
func (l *runLog) stream(i int) io.Writer {
	return writerFunc(func(text []byte) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.recent[i] = keepEnd(l.recent[i], text, 1024)
		head := text[:min(len(text), max(logHead-l.written, 0))]
		l.written, l.tail = l.written+len(text), keepEnd(l.tail, text[len(head):], logTail)
		l.write(head)
	})
}

// keepEnd appends text, and keeps from n to 2n of the last bytes.
func keepEnd(kept, text []byte, n int) []byte {
	if kept = append(kept, text[max(0, len(text)-n):]...); len(kept) > 2*n || len(text) > n {
		kept = append(kept[:0], kept[len(kept)-n:]...)
	}
	return kept
}

func (l *runLog) write(text []byte) {
	if l.file == nil && l.err == nil {
		l.file, l.err = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	}
	if l.err == nil && len(text) > 0 {
		_, l.err = l.file.Write(text)
	}
}

// lastLine returns the last line of standard error, which usually holds the reason for a failure.
func (l *runLog) lastLine() string {
	return words.Shorten(LastLines(string(l.recent[1]), 1), 200)
}

// LastLines returns the end of some output, made safe to show.
func LastLines(output string, n int) string {
	lines := strings.Split(strings.TrimSpace(words.Screen(output[max(0, len(output)-500*n):])), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

func (l *runLog) close() error {
	if l.file == nil {
		return l.err
	}
	if skipped := l.written - logHead - len(l.tail); skipped > 0 {
		l.write(fmt.Appendf(nil, "\n[%s bytes left out]\n", words.Number(skipped)))
	}
	l.write(l.tail)
	return cmp.Or(l.err, l.file.Close())
}
