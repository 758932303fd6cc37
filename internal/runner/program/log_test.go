package program

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sweep/sweep/internal/capture/printed"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	return text
}

func TestALogKeepsLinesWholeOverSeveralStarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log := newLog(path)
	fmt.Fprint(log.stream(standardOutput), "lo")
	fmt.Fprint(log.stream(standardError), "warning\n")
	fmt.Fprint(log.stream(standardOutput), "ss=1\n")
	testkit.Check(t, log.close())
	again := newLog(path)
	fmt.Fprint(again.stream(standardError), "no luck")
	testkit.Check(t, again.close())
	if got := string(readFile(t, path)); got != "warning\nloss=1\n"+restartMark+"no luck" {
		t.Errorf("%q", got)
	}
	if got := again.lastError(); got != "no luck" {
		t.Error(got)
	}
}

func TestALongLogHasItsEndOnDiskBeforeItIsClosed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log := newLog(path)
	out := log.stream(standardOutput)
	chunk := bytes.Repeat([]byte("1234567\n"), logTail/8)
	for range logHead/logTail + 4 {
		_, _ = out.Write(chunk)
	}
	fmt.Fprintln(out, "so far")
	log.flush()
	if text := readFile(t, path); !isCut(text) || !bytes.HasSuffix(text, []byte("so far\n")) {
		t.Errorf("it ends in %q", text[len(text)-20:])
	}
	fmt.Fprintln(out, "the end")
	testkit.Check(t, log.close())
	text := readFile(t, path)
	if len(text) > logHead+3*logTail || !bytes.HasSuffix(text, []byte("so far\nthe end\n")) {
		t.Errorf("it has %d bytes, and ends in %q", len(text), text[len(text)-20:])
	}
}

func TestALogThatCannotBeWrittenFailsOnlyWhenClosed(t *testing.T) {
	log := newLog(filepath.Join(t.TempDir(), "missing", "log"))
	_, err := fmt.Fprintln(log.stream(standardOutput), "loss=1")
	testkit.Check(t, err)
	if log.close() == nil {
		t.Error("no error")
	}
}

func TestRereadingJoinsTheStartsOfARun(t *testing.T) {
	const first = "epoch=1 loss=9\nepoch=2 loss=8\n" + restartMark
	for second, want := range map[string]string{
		"epoch=2 loss=7\nepoch=3 loss=6\n": "[9 7 6]",
		"epoch=1 loss=5\n":                 "[5]",
		"nothing left to do\n":             "[9 8]",
	} {
		series := readLog([]byte(first+second), printed.Options{})
		if len(series) != 1 || fmt.Sprint(series[0].Values) != want {
			t.Errorf("%q gives %v, not %s", second, series, want)
		}
	}
}

func TestRereadingLeavesAnExactSourceInFront(t *testing.T) {
	exact := record.Series{Name: "loss", Steps: []int64{1}, Values: []float64{0.123}}
	exact.Source = record.MLflow
	read := readLog([]byte("epoch=1 loss=0.1 f1=0.5\n"), printed.Options{})
	got := map[string][]float64{}
	for _, series := range mergeWithExact(read, []record.Series{exact}, "") {
		got[series.Name] = series.Values
	}
	if fmt.Sprint(got) != "map[f1:[0.5] loss:[0.123]]" {
		t.Error(got)
	}
}
