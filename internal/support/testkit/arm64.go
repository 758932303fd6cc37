package testkit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// expectedVariable names the file in which a test hands its hashes to its emulated self.
const expectedVariable = "SWEEP_TEST_HASHES"

// Results holds named lists of numbers.
type Results map[string][]float64

// SameOnARM64 runs the calling test again under QEMU, and fails unless each of its results is the same there
// to the bit. Any NaN counts as any other, since the architectures give theirs different signs.
func SameOnARM64(t *testing.T, compute func() Results) {
	t.Helper()
	if file := os.Getenv(expectedVariable); file != "" {
		expectHashes(t, file, compute().hashes())
		return
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the comparison starts from Linux on amd64")
	}
	Need(t, "qemu-aarch64", "-version")
	expected, err := json.Marshal(compute().hashes())
	Check(t, err)
	file := filepath.Join(t.TempDir(), "hashes.json")
	Check(t, os.WriteFile(file, expected, 0o600))

	emulated := exec.CommandContext(t.Context(), "go", "test", "-exec", "qemu-aarch64", "-run", "^"+t.Name()+"$")
	emulated.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0", expectedVariable+"="+file)
	if output, err := emulated.CombinedOutput(); err != nil {
		t.Errorf("on arm64: %v\n%s", err, output)
	}
}

func (r Results) hashes() map[string]string {
	hashes := map[string]string{}
	for name, numbers := range r {
		// A number's shortest text tells it from every other, and all NaNs read the same.
		hashes[name] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, numbers)))
	}
	return hashes
}

func expectHashes(t *testing.T, file string, got map[string]string) {
	t.Helper()
	text, err := os.ReadFile(file)
	Check(t, err)
	var want map[string]string
	Check(t, json.Unmarshal(text, &want))
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%d results, want %d", len(got), len(want))
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got[name] != want[name] {
			t.Errorf("%s differs", name)
		}
	}
}
