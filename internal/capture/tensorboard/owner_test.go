package tensorboard

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/capture/inject/injecttest"
	"github.com/sweep/sweep/internal/support/testkit"
)

// content returns a file outside any working folder, with a header of now and one value of loss.
func content(t *testing.T, value float32) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "content")
	now := float64(time.Now().UnixMicro()+1) / 1e6
	testkit.Check(t, os.WriteFile(path, append(headerRecord(now), scalarRecord("loss", 1, value)...), 0o666))
	return path
}

func oneLoss(value float64) curveSet {
	return curveSet{"loss": {Steps: []int64{1}, Values: []float64{value}}}
}

func expectAnnouncement(t *testing.T, run *injecttest.Run, text string) {
	t.Helper()
	texts := run.Announcements()
	if !slices.ContainsFunc(texts, func(said string) bool { return strings.Contains(said, text) }) {
		t.Errorf("announced %q, want %q", texts, text)
	}
}

// appendWithPython is a writer that is no library's. It appends its first argument's content to its second.
const appendWithPython = `import sys; open(sys.argv[2], "ab").write(open(sys.argv[1], "rb").read())`

func TestShortLivedGrandchildrenInOneLogFolder(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	testkit.Need(t, "sh", "-c", "")
	folder := t.TempDir()
	sweeps := []*Source{{}, {}}
	var runs []*injecttest.Run
	for i := range 6 {
		runs = append(runs, injecttest.Attach(t, folder, sweeps[i%2]))
	}
	for i, run := range runs {
		name := fmt.Sprint("events.out.tfevents.", i)
		run.Start("sh", "-c", `python -c "$0" "$@"; true`, appendWithPython, content(t, float32(i)), name)
	}
	for i, run := range runs {
		run.Finish()
		run.Expect(t, oneLoss(float64(i)))
	}
}

func TestAFileThatTwoRunsWriteCountsForNeither(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	folder := t.TempDir()
	first := injecttest.Attach(t, folder, &Source{})
	second := injecttest.Attach(t, folder, &Source{})
	first.Start("python", "-c", appendWithPython+"; sys.stdin.read()", content(t, 1), "events.out.tfevents.1")
	awaitSeries(t, first, "loss")
	second.Start("python", "-c", appendWithPython, content(t, 2), "events.out.tfevents.1").Finish()
	second.Expect(t, nil)
	expectAnnouncement(t, second, "did not create it")
	first.Finish()
	if got := first.Series()["loss"]; !slices.Equal(got.Values, []float64{1}) || got.Doubt == "" {
		t.Errorf("the first run has %+v", got)
	}
}

func TestReadingOrCopyingAFileDoesNotMakeItTheRuns(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	run := injecttest.Attach(t, t.TempDir(), &Source{})
	testkit.Check(t, os.Rename(content(t, 1), filepath.Join(run.WorkFolder, "events.out.tfevents.1")))
	program := `import os, shutil; shutil.copy("events.out.tfevents.1", os.environ["SWEEP_RUN_DIR"])`
	run.Start("python", "-c", program).Finish()
	run.Expect(t, nil)
}

func TestOwnFolderCountsForTheStartThatWroteIt(t *testing.T) {
	source := &Source{}
	run := injecttest.Attach(t, t.TempDir(), source)
	testkit.Check(t, os.Mkdir(filepath.Join(run.Folder, "logs"), 0o777))
	testkit.Check(t, os.Rename(content(t, 1), filepath.Join(run.Folder, "logs", "events.out.tfevents.1")))
	run.Finish()
	run.Expect(t, oneLoss(1))

	time.Sleep(time.Millisecond) // the two starts are at different times
	run.Attach(source)
	testkit.Check(t, os.Rename(content(t, 2), filepath.Join(run.Folder, "logs", "events.out.tfevents.2")))
	run.Finish()
	run.Expect(t, oneLoss(2))
}

func TestWritersWithoutPython(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	scripts := []string{
		`cat "$0" > logs/events.out.tfevents.$(date +%s).$(uname -n).$$.0; cat`,
		`exec 3> logs/events.out.tfevents.$(date +%s).host$$; cat "$0" >&3; cat`,
	}
	folder := t.TempDir()
	testkit.Check(t, os.Mkdir(filepath.Join(folder, "logs"), 0o777))
	source := &Source{}
	var runs, byHand []*injecttest.Run
	for i, script := range slices.Concat(scripts, scripts) {
		runs = append(runs, injecttest.Attach(t, folder, source))
		runs[i].Start("sh", "-c", script, content(t, float32(i)))
		byHand = append(byHand, injecttest.Attach(t, folder).Start("sh", "-c", script, content(t, -1)))
	}
	for i, run := range runs {
		awaitSeries(t, run, "loss")
		run.Finish()
		run.Expect(t, oneLoss(float64(i)))
		byHand[i].Finish()
	}
}

func TestAFileOfAnUnknownWriterIsLeftOut(t *testing.T) {
	run := injecttest.Attach(t, t.TempDir(), &Source{})
	name := fmt.Sprintf("events.out.tfevents.%d.another-host.%d.0", time.Now().Unix(), os.Getpid())
	testkit.Check(t, os.Rename(content(t, 1), filepath.Join(run.WorkFolder, name)))
	run.Finish()
	injecttest.Await(t, "an announcement", func() bool { return len(run.Announcements()) > 0 })
	expectAnnouncement(t, run, "nothing shows that a run wrote it")
	run.Expect(t, nil)
}

func TestARunWithoutTensorBoardLeavesNothing(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	run := injecttest.Attach(t, t.TempDir(), &Source{})
	run.Start("python", "-c", "import json").Finish()
	for _, folder := range []string{run.Folder, run.WorkFolder} {
		if entries, err := os.ReadDir(folder); err != nil || len(entries) > 0 {
			t.Errorf("%s holds %v (%v)", folder, entries, err)
		}
	}
}

func BenchmarkAttach(b *testing.B) {
	source := &Source{}
	run := injecttest.Attach(b, b.TempDir(), source)
	for b.Loop() {
		run.Finish()
		run.Attach(source)
	}
	run.Finish()
}
