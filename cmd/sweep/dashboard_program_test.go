package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// gatedProgram reports no loss, and goes on each time that the test opens a gate.
const gatedProgram = `
	wait_for() { until [ -f "$1" ]; do sleep 0.1; done; }
	echo "step=0 reward=1 speed=5"
	wait_for second
	echo "step=1 reward=2 speed=6"
	seq -f 'filler %g x' 500
	wait_for third
	echo "the newest words"
	wait_for last`

func TestARunningSweepIsFollowedFromItsFirstPoint(t *testing.T) {
	d := newDesk(t, "train.sh", gatedProgram, "s.toml", `command = ["sh", "train.sh"]
		metric = "reward"
		goal = "maximize"
		params.lr = [1]`)
	address, server := d.serve()
	started := d.launchSweep("start", "s.toml")
	d.untilSQL("(SELECT count(*) FROM metrics) = 2")
	b, _ := openChromium(d, address)

	b.visit("/sweep?name=s")
	b.sees(`spotsOf(".history")[0].text == "step 0: reward 1"`, `!one(".notice, .advice")`)
	b.visit("/run?id=1")
	b.sees(`all(".history h3").map((h) => h.innerText).join() == "reward,speed"`, `!one(".notice")`)
	b.typeInto("#note textarea", "half a thought")
	d.write("second", "")
	b.sees(`spotsOf(".history").length == 2`, `one("#note textarea").value == "half a thought"`)
	b.reveal("#lines")
	d.write("third", "")
	b.sees(`text("#lines").endsWith("the newest words")`, logIsAtItsEnd)
	d.write("last", "")
	d.exits(0, started)
	b.sees(`one("h1 .completed")`, `one("#lost").hidden`)

	d.signal(server, os.Kill, endedBySignal)
	b.sees(`!one("#lost").hidden`)
	d.untilPrinted(d.launchSweep("serve", "--addr", strings.TrimPrefix(address, "http://")), "MLflow")
	b.sees(`one("#lost").hidden`)
}

const logIsAtItsEnd = `((log) => log.scrollTop > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 2)
	(one("#lines"))`

// spikyProgram also leaves files that would set a mark in the dashboard's storage, if their scripts ran there.
const spikyProgram = `
	mark='<script>localStorage.setItem("ran", "yes")</script>'
	echo "$mark" > "$1/page.html"
	echo "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'>$mark</svg>" > "$1/plot.svg"
	printf 'a\0b' > "$1/<b>weights"
	ln -s "$PWD/train.sh" "$1/link"
	mkfifo "$1/pipe"
	awk 'BEGIN { for (i = 0; i < 100000; i++)
		print "step=" i, "loss=" (i == 61234 ? 9.87 : i == 80000 ? "nan" : 0.3 + i % 7 / 100) }'
	echo "Traceback (most recent call last):"
	seq -f "  in frame %g $mark" 600
	exit 1`

func TestALongRunsSpikesLogAndFiles(t *testing.T) {
	d := newDesk(t, "train.sh", spikyProgram, "s.toml", `command = ["sh", "train.sh", "{run_dir}"]`)
	d.exits(1, d.launchSweep("start", "s.toml"))
	address, _ := d.serve()
	guardsFilesAndTags(d, address)
	b, _ := openChromium(d, address)
	b.visit("/run?id=1")
	showsTheSpikeAndTheNaN(b)
	leadsThroughTheLog(b)

	b.reveal("#files")
	b.sees(
		`one("#files img").naturalWidth == 9`,
		`text("#files pre").includes("<script>")`,
		`text("#files").includes("<b>weights")`,
		`all("#files a[download]").length == 2`,
		`localStorage.getItem("ran") == null`,
	)
}

func showsTheSpikeAndTheNaN(b *browser) {
	for _, text := range []string{"step 80,000: loss NaN", "step 61,234: loss 9.87"} {
		spot := b.spotSaying(".history", text)
		b.move(false, place{X: spot.X + 3, Y: spot.Y})
		b.seesTip(text)
	}
	for range 2 {
		spike := b.spotSaying(".history", "9.87")
		var before string
		b.read("location.search", &before)
		b.move(true, place{X: spike.X - 5, Y: spike.Y}, spike.place, place{X: spike.X + 5, Y: spike.Y})
		b.sees(fmt.Sprintf("location.search != %q", before))
	}
	b.spotSaying(".history", "step 61,235: loss 0.36")
	b.click(".unzoom")

	b.choose("scale", "li")
	b.sees(`query.get("scale") == "linear"`, `text(".history").includes("8")`)
	b.typeInto("[name=smooth]", rightKey)
	b.sees(`spotsOf(".history").some((spot) => spot.text.includes("smoothed loss"))`)
	b.choose("axis", "t")
	b.sees(`spotsOf(".history").some((spot) => /^step 61,234, at about .* s: loss 9.87$/.test(spot.text))`)
}

func leadsThroughTheLog(b *browser) {
	b.reveal("#lines")
	b.sees(logIsAtItsEnd, `text("#log .total") == "100,601 lines"`)
	b.click("#failure button")
	b.sees(`text("#lines .marked").includes("Traceback")`)
	b.typeInto("[name=find]", "LOSS=9.8"+enterKey)
	b.sees(`text("#log .total").startsWith("1 of")`, `text("#lines mark") == "loss=9.8"`)
	b.click("#lines button")
	b.sees(`text("#lines .marked").includes("step=61234")`, `one("[name=find]").value == ""`)
}

func guardsFilesAndTags(d *desk, address string) {
	for path, want := range map[string]int{
		"page.html": http.StatusOK, "plot.svg": http.StatusOK,
		"link": http.StatusNotFound, "pipe": http.StatusNotFound, ".": http.StatusNotFound,
		"../1.log": http.StatusNotFound, "../../../train.sh": http.StatusNotFound,
		filepath.Join(d.folder, "train.sh"): http.StatusNotFound,
	} {
		response, err := http.Get(address + "/file?id=1&path=" + path)
		testkit.Check(d, err)
		testkit.Check(d, response.Body.Close())
		isHarmless := strings.HasPrefix(response.Header.Get("Content-Disposition"), "attachment") &&
			strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "sandbox;")
		if response.StatusCode != want || want == http.StatusOK && !isHarmless {
			d.Errorf("%s: %s %v", path, response.Status, response.Header)
		}
	}
	for header, value := range map[string]string{"Origin": "http://other.example", "Sec-Fetch-Site": "same-site"} {
		status, _ := d.request("POST", address+"/tags", "id=1&name=a&value=b", header, value, "Content-Type", formType)
		if status != http.StatusForbidden {
			d.Errorf("a tag with %s %s: %d", header, value, status)
		}
	}
	d.request("GET", address+"/tags?id=1&name=a&value=b", "")
	d.expect("SELECT tags FROM runs", "[[<nil>]]")
}

const formType = "application/x-www-form-urlencoded"
