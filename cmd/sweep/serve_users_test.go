//go:build linux

package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// Each of these runs the rest of a command as a user of the machine.
var (
	asRoot     = []string{"env"}
	asOwner    = []string{"setpriv", "--reuid=60001", "--regid=60001", "--clear-groups"}
	asStranger = []string{"setpriv", "--reuid=60002", "--regid=60002", "--clear-groups"}
)

// newSharedDesk returns a desk that every user can enter and write to.
func newSharedDesk(t *testing.T, namesAndTexts ...string) *desk {
	if os.Getuid() != 0 {
		t.Skip("only root can act as other users")
	}
	testkit.Need(t, slices.Concat(asStranger, []string{"curl", "--version"})...)
	d := newDesk(t, namesAndTexts...)
	testkit.Check(t, os.Chmod(filepath.Dir(d.folder), 0o755))
	testkit.Check(t, os.Chmod(d.folder, 0o777))
	return d
}

func (d *desk) launchAs(user []string, argv ...string) *child {
	return d.launch(slices.Concat(user, argv)...)
}

// expectStatus checks the answer to curl's arguments.
func (d *desk) expectStatus(want string, user []string, args ...string) {
	d.Helper()
	curl := []string{"curl", "--silent", "--noproxy", "*", "--output", os.DevNull, "--write-out", "%{http_code}"}
	if got := d.exits(0, d.launchAs(user, append(curl, args...)...)); got != want {
		d.Errorf("%v asked for %v: status %s, want %s", user, args, got, want)
	}
}

func (d *desk) serveAsOwner() (address string) {
	server := d.launchAs(asOwner, "sweep", "serve", "--addr", "127.0.0.1:0")
	d.untilPrinted(server, "MLflow")
	return regexp.MustCompile(`http://[\d.:]+`).FindString(server.String())
}

func TestServeAnswersOnlyItsOwner(t *testing.T) {
	d := newSharedDesk(t)
	address := d.serveAsOwner()
	create := address + "/api/2.0/mlflow/experiments/create"
	d.expectStatus("200", asOwner, create, "--data", `{"name": "mine"}`)
	for _, other := range [][]string{asStranger, asRoot} {
		d.expectStatus("403", other, create, "--data", `{"name": "theirs"}`)
		d.expectStatus("403", other, address)
		d.expectStatus("403", other, address+"/sql.csv?q=SELECT+1")
	}
	d.expectStatus("200", asOwner, address+"/sql.csv?q=SELECT+1")
	lookUp := address + "/api/2.0/mlflow/experiments/get-by-name?experiment_name="
	d.expectStatus("200", asOwner, lookUp+"mine")
	d.expectStatus("404", asOwner, lookUp+"theirs")
}

func TestATokenAdmitsWhoeverHasIt(t *testing.T) {
	d := newSharedDesk(t)
	d.env = []string{"SWEEP_TOKEN=secret"}
	address := d.serveAsOwner()
	d.expectStatus("401", asStranger, address)
	d.expectStatus("401", asOwner, address)
	d.expectStatus("200", asStranger, address, "--header", "Authorization: Bearer secret")
}

func TestARunsEndpointNeedsItsSecret(t *testing.T) {
	d := newSharedDesk(t, "s.toml", `command = ["sh", "train.sh"]`, "train.sh", `
		umask 077
		echo "$WANDB_BASE_URL $MLFLOW_TRACKING_URI" > draft && mv draft addresses
		until [ -f open ]; do sleep 0.1; done
		echo loss=1`)
	d.env = []string{"TMPDIR=" + d.folder}
	started := d.launchAs(asOwner, "sweep", "start", "s.toml")
	d.until("the program runs", func() bool { return d.read("addresses") != "" })

	// This is all that the stranger can read of the sweep's files and of its own process.
	process := fmt.Sprint("/proc/", started.Process.Pid)
	reader := d.launchAs(asStranger, "grep", "-rahs", "", ".", process+"/cmdline", process+"/environ")
	_ = reader.Wait() // it fails, since some files are private
	d.expectContains(reader.String(), "s.toml")

	addresses := strings.Fields(d.read("addresses"))
	if len(addresses) != 2 {
		t.Fatalf("the program was given %q", addresses)
	}
	for _, address := range addresses {
		origin, secret := path.Split(address)
		if strings.Contains(reader.String(), secret) {
			t.Errorf("the secret of %s can be read", address)
		}
		d.expectStatus("404", asStranger, origin+"api/2.0/mlflow/runs/create", "--data", "{}")
		d.expectStatus("404", asStranger, origin+"graphql", "--data", "{}")
	}
	d.write("open", "")
	d.exits(0, started)
}
