package slurm

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/record"
)

func framesIn(path string, offset int64) ([]frame, int64) {
	var frames []frame
	offset = readFrames(path, offset, func(f frame) { frames = append(frames, f) })
	return frames, offset
}

func TestATornFileIsReadOnceItIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "0.events")
	rapid.Check(t, func(r *rapid.T) {
		var written []frame
		var whole bytes.Buffer
		for run, loss := range rapid.SliceOfN(rapid.Float64(), 1, 5).Draw(r, "losses") {
			f := frame{Events: []record.Event{reported(int64(run), loss)}, Done: rapid.Bool().Draw(r, "done")}
			check(t, f.writeTo(&whole))
			written = append(written, f)
		}
		cut := rapid.IntRange(0, whole.Len()).Draw(r, "cut")

		check(t, os.WriteFile(path, whole.Bytes()[:cut], 0o666))
		before, offset := framesIn(path, 0)
		check(t, os.WriteFile(path, whole.Bytes(), 0o666))
		after, end := framesIn(path, offset)

		if got := append(before, after...); !reflect.DeepEqual(got, written) {
			r.Fatalf("read %v, want %v", got, written)
		}
		if offset > int64(cut) || end != int64(whole.Len()) {
			r.Fatalf("read to %d of %d bytes, and then to %d of %d", offset, cut, end, whole.Len())
		}
	})
}

// A network file system may show a file's new length before its new bytes.
func TestZerosAfterAFrameAreNoFrame(t *testing.T) {
	var content bytes.Buffer
	check(t, frame{Events: []record.Event{started(1)}}.writeTo(&content))
	length := int64(content.Len())
	content.Write(make([]byte, 100))
	path := filepath.Join(t.TempDir(), "0.events")
	check(t, os.WriteFile(path, content.Bytes(), 0o666))

	frames, offset := framesIn(path, 0)
	if len(frames) != 1 || offset != length {
		t.Errorf("read %d frames up to %d, want 1 up to %d", len(frames), offset, length)
	}
}

func TestConcurrentEventsAreAllWrittenInOrder(t *testing.T) {
	const runs = 4
	const eventsEach = 20
	own := task{folder: t.TempDir()}
	w, err := newEventWriter(t.Context(), own)
	check(t, err)
	var recorders sync.WaitGroup
	want := map[int64][]record.Event{}
	for run := range int64(runs) {
		var events []record.Event
		for i := range eventsEach {
			events = append(events, reported(run, float64(i)))
		}
		want[run] = events
		recorders.Go(func() {
			for _, e := range events {
				if err := errors.Join(w.Record(e), w.Sync()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	recorders.Wait()
	check(t, w.close(true))

	frames, _ := framesIn(own.eventFiles()[0], 0)
	got := map[int64][]record.Event{}
	for i, f := range frames {
		for _, e := range f.Events {
			got[e.Run] = append(got[e.Run], e)
		}
		if f.Done != (i == len(frames)-1) {
			t.Errorf("frame %d of %d has Done = %v", i+1, len(frames), f.Done)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read %v, want %v", got, want)
	}
}

func TestTheResultOfAProgramThatSlurmEndsIsDropped(t *testing.T) {
	job, endJob := context.WithCancel(t.Context())
	own := task{folder: t.TempDir()}
	w, err := newEventWriter(job, own)
	check(t, err)
	w.forewarned <- sigcont
	endJob()

	check(t, w.Record(reported(1, 0.5)))
	if err := w.Record(completed(1)); !errors.Is(err, context.Canceled) {
		t.Errorf("recording the result gave %v", err)
	}
	check(t, w.close(false))
	frames, _ := framesIn(own.eventFiles()[0], 0)
	want := []frame{{Events: []record.Event{reported(1, 0.5)}}}
	if !reflect.DeepEqual(frames, want) {
		t.Errorf("read %v, want %v", frames, want)
	}
}

func TestAFailureToWriteIsReportedByTheNextEvent(t *testing.T) {
	w, err := newEventWriter(t.Context(), task{folder: t.TempDir()})
	check(t, err)
	check(t, w.file.Close())
	check(t, w.Record(started(1)))
	for _, err := range []error{w.Sync(), w.Record(completed(1)), w.close(true)} {
		if !errors.Is(err, os.ErrClosed) {
			t.Errorf("got %v, want %v", err, os.ErrClosed)
		}
	}
}
