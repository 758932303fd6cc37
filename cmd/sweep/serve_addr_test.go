//go:build linux

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// newHost makes a network namespace, which has no way out, and returns its process and the command that enters it.
func (d *desk) newHost() (process string, enter []string) {
	holder := d.launch("unshare", "--net", "sh", "-c", "ip link set lo up && echo ready && exec sleep 600")
	d.untilPrinted(holder, "ready")
	process = fmt.Sprint(holder.Process.Pid)
	return process, []string{"nsenter", "--net", "--target", process}
}

// twoHosts joins two such namespaces by a cable. The first has the address 192.0.2.1.
func (d *desk) twoHosts() (server, laptop []string) {
	_, server = d.newHost()
	laptopProcess, laptop := d.newHost()
	addCable := []string{"ip", "link", "add", "cable", "type", "veth", "peer", "cable", "netns", laptopProcess}
	d.exits(0, d.launchAs(server, addCable...))
	for i, host := range [][]string{server, laptop} {
		d.exits(0, d.launchAs(host, "ip", "address", "add", fmt.Sprintf("192.0.2.%d/24", i+1), "dev", "cable"))
		d.exits(0, d.launchAs(host, "ip", "link", "set", "cable", "up"))
	}
	return server, laptop
}

func TestAnotherHostNeedsTheLinkThatServePrints(t *testing.T) {
	testkit.Need(t, "unshare", "--net", "ip", "link", "add", "type", "veth")
	testkit.Need(t, "curl", "--version")
	testkit.Need(t, "chromium", "--version")
	d := newDesk(t, "s.toml", "task = 'linear'\nepochs = 2\nparams.lr = [0.01, 0.1]")
	d.sweep("start", "s.toml")
	server, laptop := d.twoHosts()
	serving := d.launchAs(server, "sweep", "serve", "--addr", "0.0.0.0:8080")
	d.untilPrinted(serving, "MLflow")
	token := regexp.MustCompile(`token=\w+`).FindString(serving.String())

	const address = "http://192.0.2.1:8080"
	tag := []string{address + "/tags", "--data", "id=1&name=from&value=laptop"}
	withCookie := []string{"--cookie", "cookies", "--cookie-jar", "cookies"}
	d.expectStatus("401", laptop, address+"/runs")
	d.expectStatus("401", laptop, address+"/?token=wrong")
	d.expectStatus("401", laptop, tag...)
	d.expectStatus("200", laptop, append(withCookie, "--location", address+"/?"+token)...)
	d.expectStatus("403", laptop, append(withCookie, address, "--header", "Host: other.example")...)
	d.expectStatus("403", laptop, slices.Concat(withCookie, tag, []string{"--header", "Origin: http://192.0.2.1"})...)
	d.expect("SELECT count(tags) FROM runs", "[[0]]")
	d.expectStatus("204", laptop, slices.Concat(withCookie, tag, []string{"--header", "Origin: " + address})...)

	// Such an address is no secure context, in which a browser offers scripts less.
	page := d.exits(0, d.launchAs(laptop, "chromium", "--headless", "--no-sandbox", "--no-proxy-server",
		"--user-data-dir="+t.TempDir(), "--virtual-time-budget=900", "--dump-dom", address+"/run?id=1&"+token))
	if !strings.Contains(page, "from = laptop") || !strings.Contains(page, "epoch 2: val_loss") {
		t.Errorf("the browser shows\n%s", page)
	}
}
