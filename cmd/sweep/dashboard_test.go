package main

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

const sixtyRuns = `task = "linear"
	seeds = 2
	params = { optimizer = ["sgd", "adam"], lr = { min = 1e-4, max = 1, log = true, count = 15 } }`

func TestTheMainPathInChromium(t *testing.T) {
	d := newDesk(t, "s.toml", sixtyRuns)
	address, _ := d.serve()
	b, c := openChromium(d, address)
	walkTheMainPath(b)
	endsAZoomByADoubleClick(b, c)
	keepsTheThemeAndAnswersSQL(b)
	isUsableByKeyboard(b)
	fitsAPhone(b, c)
}

func TestTheMainPathInFirefox(t *testing.T) {
	d := newDesk(t, "s.toml", sixtyRuns)
	address, _ := d.serve()
	walkTheMainPath(openFirefox(d, address))
}

// Each step starts where the one before it ended.
func walkTheMainPath(b *browser) {
	followsANewDatabase(b)
	brushesAnAxis(b)
	namesAndOpensAPointsRun(b)
	zoomsAndGoesBack(b)
	editsTagsAndTheNote(b)
	sortsPagesFiltersAndChooses(b)
	comparesTheChosenRuns(b)
}

func followsANewDatabase(b *browser) {
	b.visit("/")
	b.sweep("start", "s.toml")
	b.sees(`text("main").includes("60 of 60")`)
	b.click("tbody a")
	b.sees(`text(".winner").includes("Mean of 2 seeds")`, `all("#slices figure").length == 2`)
	b.reveal("#compare")
	b.sees(`text("#compare").includes("each optimizer at its best")`)
}

func brushesAnAxis(b *browser) {
	const optimizers = `.handle[data-axis="0"]`
	b.reveal(optimizers)
	b.move(true, b.within(optimizers, 0.6), b.within(optimizers, 0.7), b.within(optimizers, 0.95))
	b.sees(`text("#parallel .chip").includes("optimizer = adam")`, `one(".brush")`)
	b.reveal("#runs")
	b.sees(
		`text("#runs").includes("15 of 30 configs")`,
		`text("#runs .total").endsWith("of 30 runs")`,
		`column("id").every((id) => id > 30)`,
		`spotsOf("#slices figure").every((spot) => spot.text.includes("adam"))`,
	)
	b.click("#parallel .chip")
	b.reveal("#runs")
	b.sees(`text("#runs .total").endsWith("of 60 runs")`, `!query.has("brush")`)
}

func namesAndOpensAPointsRun(b *browser) {
	spot := b.spotSaying(".heatmap", "optimizer=adam lr=0.01,")
	b.move(false, spot.place)
	b.seesTip("(mean of 2 seeds)")
	b.seesTip("open run 45")
	b.move(true, spot.place)
	b.sees(`location.search == "?id=45"`, `all(".plot").length == 3`)
}

func zoomsAndGoesBack(b *browser) {
	from := b.spotSaying(".history", "epoch 5:")
	to := b.spotSaying(".history", "epoch 9:")
	b.move(false, to.place)
	b.seesTip("epoch 9: val_loss")
	b.move(true, from.place, place{X: from.X + 10, Y: from.Y}, to.place)
	b.sees(`Math.round(mapOf(".history").range[0]) == 5`, `Math.round(mapOf(".history").range[1]) == 9`)
	b.run("history.back()")
	b.sees(`mapOf(".history").range[1] > 20`, `!one(".unzoom")`)
}

func editsTagsAndTheNote(b *browser) {
	b.typeInto("#note textarea", "<b>kept</b>")
	b.typeInto("#new-tag [name=name]", "stage")
	b.typeInto("#new-tag [name=value]", "<i>x"+enterKey)
	b.sees(`text("#tags .chip").includes("stage = <i>x")`, `one("#new-tag [name=name]").value == ""`)
	b.click("#note button")
	b.untilSQL(`(SELECT tags FROM runs WHERE id = 45) = '{"note":"<b>kept</b>","stage":"<i>x"}'`)
	b.click("#tags .remove")
	b.sees(`!one("#tags .chip")`, `one("#note textarea").value == "<b>kept</b>"`)
}

func sortsPagesFiltersAndChooses(b *browser) {
	b.visit("/runs")
	b.click("#run-3")
	b.click(`th [title$="final.val_loss"]`)
	b.sees(`one("th.final").ariaSort == "ascending"`, `column("val_loss")[0] < 0.1`)
	b.run(`one(".fills .scroll").scrollTop = 600`)
	b.sees(`Math.abs(one("th").getBoundingClientRect().y - one(".fills .scroll").getBoundingClientRect().y) < 2`)

	var loss string
	b.read(`column("val_loss")[7]`, &loss)
	b.click(".next")
	b.sees(`text(".total") == "51 to 60 of 60 runs"`)
	b.typeInto("[name=where]", "val_loss = "+loss+enterKey)
	b.sees(`text(".total") == "1 run"`)
	b.typeInto("[name=where]", "lr <"+enterKey)
	b.sees(`text(".error") == "something is missing after “lr <”"`)
	b.typeInto("[name=where]", "lr = 0.01 AND beta1 = 0.9"+enterKey)
	b.sees(`text(".total") == "2 runs"`)
	b.click("#run-45")

	b.click(".chooser summary")
	b.click(`[name=col][value="params.beta2"]`)
	b.sees(`text("th:last-child") == "beta2"`, `column("beta2").join() == "0.999,0.999"`)
	b.sees(`one("#run-45").checked`, `one(".chooser").open`)
}

func comparesTheChosenRuns(b *browser) {
	b.sees(`text("#tray-count") == "2 runs chosen"`)
	b.click("#overlay")
	b.sees(
		`mapOf(".history").shapes.filter((shape) => shape.joined).length == 2`,
		`text(".keys.runs").includes("run 45: optimizer=adam lr=0.01 beta1=0.9")`,
		`column("beta2").join() == ",0.999"`,
	)
}

func endsAZoomByADoubleClick(b *browser, c *chromium) {
	b.visit("/overlay?run=3&run=45&from=2&to=9")
	onALine := b.spotSaying(".history", "epoch 5:")
	c.do(chromedp.MouseClickXY(onALine.X, onALine.Y, chromedp.ClickCount(2)))
	b.sees(`location.search == "?run=3&run=45"`, `mapOf(".history").range[1] > 20`)
}

func keepsTheThemeAndAnswersSQL(b *browser) {
	b.click("#theme")
	b.visit("/sql")
	b.sees(`getComputedStyle(document.body).backgroundColor == "rgb(15, 17, 21)"`)
	b.click("main button")
	b.sees(`all("tbody tr").length == 2`)
}

func isUsableByKeyboard(b *browser) {
	b.visit("/sweep?name=s")
	b.typeInto(`.handle[data-axis="0"]`, upKey)
	b.sees(`text("#parallel .chip").includes("adam")`)
	b.press(upKey)
	b.sees(`text("#parallel .chip").includes("sgd")`)
	b.typeInto(".slice .plot", rightKey)
	b.seesTip("Enter opens run")
	b.press(enterKey)
	b.sees(`location.pathname == "/run"`)
	b.typeInto(".history .plot", "+")
	b.sees(`mapOf(".history").range[1] < 17`)
	b.press("0")
	b.sees(`mapOf(".history").range[1] > 20`)
}

func fitsAPhone(b *browser, c *chromium) {
	b.sweep("report")
	c.do(chromedp.EmulateViewport(390, 6000))
	const (
		fits        = `document.documentElement.scrollWidth <= 390`
		isFullSize  = `(svg) => Math.abs(svg.getBoundingClientRect().width - svg.width.baseVal.value) < 1`
		areReadable = `all(".pan svg").filter((svg) => svg.checkVisibility()).every(` + isFullSize + `)`
	)
	for _, path := range []string{"/", "/sweep?name=s", "/runs", "/run?id=1", "/overlay?run=1&run=45", "/sql"} {
		b.visit(path)
		b.sees(fits, areReadable, `all(".pan").every((pan) => pan.scrollWidth <= pan.clientWidth)`)
	}
	b.navigate("file://" + filepath.ToSlash(filepath.Join(b.folder, "report.html")))
	b.sees(fits, areReadable, `all("figure").length == 9`, `performance.getEntriesByType("resource").length == 0`)
}

func TestThePointUnderThePointerIsTheOneThatOpens(t *testing.T) {
	d := newDesk(t)
	d.sweep("init")
	d.sweep("start", "grid.toml")
	address, _ := d.serve()
	b, _ := openChromium(d, address)
	b.visit("/sweep?name=grid")
	b.sees(`text(".winner h2") == "Confirmed winner"`)
	var last chartSpot
	for _, chart := range []string{".slice", ".progress", ".sensitivity"} {
		b.reveal(chart)
		spots := b.spots(chart, "!shape.joined")
		if len(spots) < 60 {
			t.Fatalf("%s has %d marks", chart, len(spots))
		}
		for _, spot := range spots {
			last = topmostAt(spots, spot.place)
			b.move(false, spot.place)
			b.seesTip(fmt.Sprintf("%s\n", last.Text))
			b.sees(fmt.Sprintf(`text("#tip").endsWith("open run %d")`, last.Run))
		}
	}
	b.move(true, last.place)
	b.sees(fmt.Sprintf(`location.search == "?id=%d"`, last.Run))
}

// topmostAt returns the last of the spots that were drawn at one place.
func topmostAt(spots []chartSpot, at place) chartSpot {
	var topmost chartSpot
	for _, spot := range spots {
		if math.Hypot(spot.X-at.X, spot.Y-at.Y) < 0.01 {
			topmost = spot
		}
	}
	return topmost
}

func TestEveryRankingHasATabAndTheControlsAgreeWithIt(t *testing.T) {
	const grid = "task = 'logistic'\nepochs = 3\nparams.lr = [1e-5, 0.01]\n"
	d := newDesk(t, "s.toml", grid+"seeds = [0, 1]")
	d.sweep("start", "s.toml")
	d.write("s.toml", "task = 'logistic'\nepochs = 3\nparams.lr = [2e-5, 0.02]\nseeds = [5, 6]")
	d.sweep("start", "s.toml")
	d.sweep("report")
	d.expectContains(d.read("report.html"), `<a href="#ranking-0">logistic on breast-cancer, seeds 5, 6: lowest`)
	address, _ := d.serve()
	b, c := openChromium(d, address)

	b.visit("/sweep?name=s")
	b.sees(`all(".tabs button").length == 2`, `text(".tabs [aria-current]").endsWith("seeds 5, 6")`)
	b.sees(`text(".winner .chips") == "lr 0.02"`)
	b.click(".tabs button:last-child")
	b.sees(`text(".winner .chips") == "lr 0.01"`, `text(".tabs [aria-current]").endsWith("seeds 0, 1 earlier")`)

	shows := func(metric, goal string) {
		t.Helper()
		b.sees(
			fmt.Sprintf(`one("[name=metric]").value == %q && text(".score").endsWith(%[1]q)`, metric),
			fmt.Sprintf(`one("[name=goal]").value == %q`, goal),
			`text(".winner .chips") == "lr 0.01"`,
		)
	}
	b.visit("/sweep?name=s&block=1&metric=val_accuracy&goal=maximize")
	shows("val_accuracy", "maximize")
	b.choose("metric", "l")
	shows("loss", "minimize")
	b.run("history.back()")
	shows("val_accuracy", "maximize")
	c.do(chromedp.Reload())
	shows("val_accuracy", "maximize")
	b.choose("goal", "mi")
	b.sees(`text(".warning").includes("puts the worst first")`)
}
