package loopback

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get returns the answer's text, or its status if that is not OK.
func get(t *testing.T, address string) string {
	t.Helper()
	response, err := http.Get(address)
	check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return response.Status
	}
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return string(body)
}

func echo(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, name+" "+r.URL.Path) }
}

func TestOnlyItsSecretReachesARun(t *testing.T) {
	var server Server
	defer server.Close()
	first, detach, err := server.Attach(echo("first"))
	check(t, err)
	second, _, err := server.Attach(echo("second"))
	check(t, err)

	origin := strings.TrimSuffix(first, path.Base(first))
	for address, want := range map[string]string{
		first + "/a/b":  "first /a/b",
		second + "/c":   "second /c",
		origin:          "404 Not Found",
		first + "X/a/b": "404 Not Found",
	} {
		if got := get(t, address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	detach()
	if got := get(t, first+"/a"); got != "404 Not Found" {
		t.Errorf("a detached run answered %q", got)
	}
}

func TestDetachWaitsForRequests(t *testing.T) {
	var server Server
	defer server.Close()
	var finished atomic.Bool
	address, detach, err := server.Attach(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		finished.Store(true)
	}))
	check(t, err)
	response, err := http.Get(address + "/")
	check(t, err)
	go response.Body.Close()
	detach()
	if !finished.Load() {
		t.Error("detach returned during a request")
	}
}

func TestFailedUploadsChangeNothing(t *testing.T) {
	outside := t.TempDir()
	folder := filepath.Join(t.TempDir(), "run")
	check(t, Store(folder, "a/b.txt", strings.NewReader("kept")))
	check(t, os.Symlink(outside, filepath.Join(folder, "link")))

	for _, name := range []string{"", "../b.txt", filepath.Join(outside, "b.txt"), "link/b.txt", "a"} {
		if Store(folder, name, strings.NewReader("new")) == nil {
			t.Errorf("stored %q", name)
		}
	}
	if Store(folder, "a/b.txt", iotest.ErrReader(io.ErrUnexpectedEOF)) == nil {
		t.Error("stored an upload that broke off")
	}
	huge := httptest.NewRequest(http.MethodPut, "/", strings.NewReader("new"))
	huge.ContentLength = MaxUploadBytes + 1
	if err := StoreUpload(folder, "a/b.txt", huge); err == nil || !strings.Contains(err.Error(), "8 GiB") {
		t.Errorf("a huge upload gave %v", err)
	}

	content, err := os.ReadFile(filepath.Join(folder, "a/b.txt"))
	check(t, err)
	inFolder, _ := os.ReadDir(folder)
	inOutside, _ := os.ReadDir(outside)
	if string(content) != "kept" || len(inFolder) != 2 || len(inOutside) != 0 {
		t.Errorf("the file holds %q, the folder %v, and the one outside %v", content, inFolder, inOutside)
	}
}

func TestBypassProxy(t *testing.T) {
	for env, want := range map[string]string{
		"no_proxy=a":                          "",
		"http_proxy=p http_proxy=":            "",
		"HTTP_PROXY=p":                        "no_proxy=127.0.0.1 NO_PROXY=127.0.0.1",
		"http_proxy=p NO_PROXY=a,b":           "no_proxy=a,b,127.0.0.1 NO_PROXY=a,b,127.0.0.1",
		"ALL_PROXY=p no_proxy=* NO_PROXY=a,b": "NO_PROXY=a,b,127.0.0.1",
	} {
		if got := strings.Join(BypassProxy(strings.Fields(env)), " "); got != want {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}
