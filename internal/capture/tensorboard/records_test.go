package tensorboard

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/testkit"
)

func frame(message []byte) []byte {
	data := binary.LittleEndian.AppendUint64(nil, uint64(len(message)))
	data = binary.LittleEndian.AppendUint32(data, checksum(data))
	data = append(data, message...)
	return binary.LittleEndian.AppendUint32(data, checksum(message))
}

func nested(number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
}

func headerRecord(time float64) []byte {
	message := protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type)
	message = protowire.AppendFixed64(message, math.Float64bits(time))
	return frame(append(message, nested(eventFileVersion, []byte("brain.Event:2"))...))
}

func scalarRecord(tag string, step uint64, number float32) []byte {
	value := protowire.AppendTag(nested(valueTag, []byte(tag)), valueSimpleValue, protowire.Fixed32Type)
	value = protowire.AppendFixed32(value, math.Float32bits(number))
	message := protowire.AppendVarint(protowire.AppendTag(nil, eventStep, protowire.VarintType), step)
	return frame(append(message, nested(eventSummary, nested(summaryValue, value))...))
}

func capturedFiles(t testing.TB) [][]byte {
	t.Helper()
	var files [][]byte
	testkit.Check(t, filepath.WalkDir("testdata", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !isEventFile(entry.Name()) {
			return err
		}
		data, err := os.ReadFile(path)
		files = append(files, data)
		return err
	}))
	return files
}

func scalarsIn(data []byte) (found []taggedValue, done int64, err error) {
	done, err = readEvents(bytes.NewReader(data), int64(len(data)), func(e event) error {
		found = append(found, e.scalars...)
		return nil
	})
	return found, done, err
}

func TestAFileReadInTwoPiecesIsTheSame(t *testing.T) {
	files := capturedFiles(t)
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SampledFrom(files).Draw(t, "file")
		whole, _, _ := scalarsIn(data)
		first, done, firstErr := scalarsIn(data[:rapid.IntRange(0, len(data)).Draw(t, "written")])
		second, _, secondErr := scalarsIn(data[done:])
		if firstErr != nil || secondErr != nil || len(whole) == 0 || !slices.Equal(append(first, second...), whole) {
			t.Fatalf("got %v (%v) and %v (%v), want %v", first, firstErr, second, secondErr, whole)
		}
	})
}

func TestAChangedBitIsNoticed(t *testing.T) {
	files := capturedFiles(t)
	rapid.Check(t, func(t *rapid.T) {
		data := slices.Clone(rapid.SampledFrom(files).Draw(t, "file"))
		data[rapid.IntRange(0, len(data)-1).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		if _, _, err := scalarsIn(data); err == nil {
			t.Fatal("no error")
		}
	})
}

func TestReadFolderLeavesOutPlaceholdersAndDoubtsDamage(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "events.out.tfevents.1.host")
	huge := frame(make([]byte, maxRecordSize+1))
	data := slices.Concat(headerRecord(1), scalarRecord("hp_metric", 0, -1), huge, scalarRecord("loss", 1, 2))
	testkit.Check(t, os.WriteFile(path, data, 0o666))
	sinkOf(t, path).Expect(t, curveSet{"loss": {Steps: []int64{1}, Values: []float64{2}}})

	junk := []byte("this is no record of an event file")
	testkit.Check(t, os.WriteFile(path, append(data, junk...), 0o666))
	if doubt := sinkOf(t, folder).Series()["loss"].Doubt; !strings.Contains(doubt, "checksum") {
		t.Errorf("the doubt is %q", doubt)
	}

	testkit.Check(t, os.WriteFile(path, junk, 0o666))
	if _, err := ReadFolder(folder); err == nil || !strings.Contains(err.Error(), "tfevents") {
		t.Errorf("the error is %v", err)
	}
}

func FuzzEventFile(f *testing.F) {
	for _, data := range capturedFiles(f) {
		f.Add(data)
		// A fuzzer cannot guess checksums, so each input is also tried as the content of a record.
		for len(data) > 0 {
			end := headerSize + binary.LittleEndian.Uint64(data)
			f.Add(data[headerSize:end])
			data = data[end+checksumSize:]
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, frame(data)} {
			found, done, _ := scalarsIn(file)
			again, doneAgain, err := scalarsIn(file[:done])
			if err != nil || doneAgain != done || len(again) != len(found) {
				t.Fatalf("%d bytes gave %v, and then %d gave %v: %v", done, found, doneAgain, again, err)
			}
		}
	})
}
