package main

import "testing"

const outOfMemoryProgram = `
	echo "step=1 train/loss=0.$1 val/accuracy=0.$1"
	[ "$1" != 3 ] || [ "$2" != 1 ]`

func TestAFailedConfigIsMarkedAndOpensItsFailedRun(t *testing.T) {
	d := newDesk(t, "train.sh", outOfMemoryProgram, "s.toml", `command = ["sh", "train.sh", "{size}", "{seed}"]
		metric = "val/accuracy"
		seeds = 2
		params.size = [1, 2, 3]`)
	d.exits(1, d.launchSweep("start", "s.toml"))
	for _, kind := range []string{"slice", "progress", "sensitivity"} {
		d.expectContains(d.sweep("plot", kind), "failed  ")
	}
	address, _ := d.serve()
	b, _ := openChromium(d, address)

	b.visit("/sweep?name=s")
	b.sees(`text(".parallel .keys").includes("failed")`)
	b.move(true, b.spotSaying(".slice", "size=3, failed").place)
	b.sees(`one("h1 .failed")`, `all(".history h3").map((h) => h.innerText).join() == "val/accuracy,train/loss"`)

	b.visit(`/sweep?name=s&brush={"name":"val/accuracy","isMetric":true,` +
		`"from":"\"failed\"","to":"\"failed\""}`)
	b.reveal("#runs")
	b.sees(`column("size").join() == "3,3"`, `!text("table.runs thead").split(/\s+/).includes("loss")`)

	// They lie at the worse end, so that a brush on the best leaves them out.
	b.visit("/sweep?name=s")
	const lastAxis = ".handle:last-of-type"
	b.reveal(lastAxis)
	b.move(true, b.within(lastAxis, 0.4), b.within(lastAxis, 0.2), b.within(lastAxis, 0.01))
	b.reveal("#runs")
	b.sees(`column("size").join() == "2,2"`)
	b.reveal(lastAxis)
	b.move(true, b.within(lastAxis, 0.99), b.within(lastAxis, 0.8), b.within(lastAxis, 0.6))
	b.reveal("#runs")
	b.sees(`column("size").sort().join() == "1,1,3,3"`)
}

func TestTheTabOfDataThatHasComeBackIsFirst(t *testing.T) {
	const table = "x,y\n0.3,1.1\n1.7,2.3\n2.2,2.9\n4.1,4.2\n4.9,5.1\n6.6,5.8\n7.2,7.4\n8.5,8.2\n8.8,8.7\n"
	d := newDesk(t, "s.toml", "task = 'linear'\nepochs = 3\nparams.lr = 0.1\ndata = { file = 't.csv', target = 'y' }")
	for _, lastRow := range []string{"9.9,10.3", "9.9,12.5", "9.9,10.3"} {
		d.write("t.csv", table+lastRow)
		d.sweep("start", "s.toml")
	}
	address, _ := d.serve()
	b, _ := openChromium(d, address)
	b.visit("/sweep?name=s")
	b.sees(`all(".tabs button").map((tab) => tab.innerText).join() == "linear on t.csv,linear on t.csv#2 earlier"`)
}
