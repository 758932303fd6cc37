package main

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sweep/sweep/internal/support/testkit"
)

// A browser is Chromium, on the dashboard of a desk.
type browser struct {
	*desk
	ctx     context.Context
	address string
}

func openBrowser(d *desk, address string) *browser {
	testkit.Need(d, "chromium", "--version")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"),
		chromedp.WindowSize(1300, 1000),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Getuid() == 0),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	d.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	d.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	d.Cleanup(cancel)
	return &browser{desk: d, ctx: ctx, address: address}
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	testkit.Check(b, chromedp.Do(b.ctx, actions...))
}

func (b *browser) visit(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.address + path))
}

func (b *browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *browser) press(selector, key string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(key))
}

// untilJS waits until the page has loaded, and all the JavaScript conditions hold.
func (b *browser) untilJS(conditions ...string) {
	b.Helper()
	script := "!!(document.readyState == 'complete' && " + strings.Join(conditions, " && ") + ")"
	b.until(script, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		return err == nil && holds
	})
}

func TestDashboardInABrowser(t *testing.T) {
	d := newDesk(t, "s.toml", `task = "linear"
		seeds = 2
		params = { optimizer = ["sgd", "adam"], lr = { min = 1e-4, max = 1, log = true, count = 15 } }`)
	address, _ := d.serve()
	b := openBrowser(d, address)

	// Each step starts where the one before it ended.
	followsANewDatabase(b)
	namesAndOpensAPointsRun(b)
	sortsPagesAndFilters(b)
	overlaysRunsByKeyboard(b)
	keepsTheThemeAndAnswersSQL(b)
	fitsAPhone(b)
}

func followsANewDatabase(b *browser) {
	b.visit("/")
	b.sweep("start", "s.toml")
	b.untilJS(`document.body.innerText.includes("60 of 60")`)
	b.click("tbody a")
	b.untilJS(
		`document.querySelectorAll("figure svg").length == 6`,
		`document.body.innerText.includes("each optimizer at its best")`,
	)
}

func namesAndOpensAPointsRun(b *browser) {
	const middleOfLastCell = `{
		const spot = [...document.querySelectorAll(".spot.box")].at(-1);
		spot.scrollIntoView({block: "center"});
		const box = spot.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]
	}`
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](middleOfLastCell))
	testkit.Check(b, err)
	b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	tip, err := chromedp.Run(b.ctx, chromedp.Text(chromedp.CSS("#tip")))
	testkit.Check(b, err)
	if !strings.HasPrefix(tip, "run 29: optimizer=sgd lr=1, diverged") {
		b.Errorf("the tip says %q", tip)
	}
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.untilJS(`location.search == "?id=29"`, `document.querySelector(".status.diverged")`)
}

func sortsPagesAndFilters(b *browser) {
	b.visit("/runs")
	b.click(`th a[href*="final.val_loss"]`)
	b.untilJS(
		`location.search == "?sort=final.val_loss"`,
		`document.querySelector("tbody .status").innerText == "completed"`,
	)
	b.click("#next")
	b.untilJS(`location.search.includes("page=2")`, `document.querySelectorAll("tbody tr").length == 10`)
	b.do(chromedp.SendKeys(chromedp.CSS("[name=where]"), "lr = 0.01 AND seed = 0"+kb.Enter))
	b.untilJS(`document.querySelectorAll("tbody tr").length == 2`)
}

func overlaysRunsByKeyboard(b *browser) {
	b.press("#run-15", " ")
	b.press("#run-45", " ")
	b.press("#overlay", kb.Enter)
	b.untilJS(`location.pathname == "/overlay"`, `document.querySelectorAll(".spot.line").length == 2`)
}

func keepsTheThemeAndAnswersSQL(b *browser) {
	b.click("#theme")
	b.visit("/sql")
	b.untilJS(`getComputedStyle(document.body).backgroundColor == "rgb(22, 24, 28)"`)
	b.click("main button")
	b.untilJS(`document.querySelectorAll("tbody tr").length == 2`)
}

func fitsAPhone(b *browser) {
	b.do(chromedp.EmulateViewport(360, 700))
	for _, path := range []string{"/", "/sweep?name=s", "/runs", "/run?id=1", "/sql"} {
		b.visit(path)
		b.untilJS(`!document.querySelector("[aria-busy]")`, `document.documentElement.scrollWidth <= 360`)
	}
}
