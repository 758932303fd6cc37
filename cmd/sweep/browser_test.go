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

func openBrowser(t *testing.T) context.Context {
	testkit.Need(t, "chromium", "--version")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.WindowSize(1300, 1000), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Getuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func TestDashboardInABrowser(t *testing.T) {
	d := newDesk(t, "s.toml", "task = 'linear'\nseeds = 2\nparams = { optimizer = ['sgd', 'adam'], lr = { min = 1e-4, max = 1, log = true, count = 15 } }")
	address, _ := d.serve()
	browser := openBrowser(t)
	do := func(actions ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		testkit.Check(t, chromedp.Do(browser, actions...))
	}
	holds := func(script string) {
		t.Helper()
		d.until(script, func() bool {
			result, err := chromedp.Run(browser, chromedp.Evaluate[bool]("document.readyState == 'complete' && !!("+script+")"))
			return err == nil && result
		})
	}
	click := func(selector string) { t.Helper(); do(chromedp.Click(chromedp.CSS(selector))) }

	// The page follows the database from before it exists.
	do(chromedp.Navigate(address))
	d.sweep("start", "s.toml")
	holds(`document.body.innerText.includes("60 of 60")`)
	click("tbody a")
	holds(`document.querySelectorAll("figure svg").length == 5 && document.body.innerText.includes("each optimizer at its best")`)

	// Hovering a point names its run, and clicking opens it.
	at, err := chromedp.Run(browser, chromedp.Evaluate[[2]float64](`{ const spot = [...document.querySelectorAll(".spot.box")].at(-1); spot.scrollIntoView({block: "center"});
		const box = spot.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }`))
	testkit.Check(t, err)
	do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	if tip, _ := chromedp.Run(browser, chromedp.Text(chromedp.CSS("#tip"))); !strings.HasPrefix(tip, "run 29: optimizer=sgd lr=1, diverged") {
		t.Errorf("the tip says %q", tip)
	}
	do(chromedp.MouseClickXY(at[0], at[1]))
	holds(`location.search == "?id=29" && document.querySelector(".status.diverged")`)

	// Sorting, filtering and paging are in the address.
	do(chromedp.Navigate(address + "/runs"))
	click(`th a[href*="final.val_loss"]`)
	holds(`location.search == "?sort=final.val_loss" && document.querySelector("tbody .status").innerText == "completed"`)
	click("#next")
	holds(`location.search.includes("page=2") && document.querySelectorAll("tbody tr").length == 10`)
	do(chromedp.SendKeys(chromedp.CSS("[name=where]"), "lr = 0.01 AND seed = 0"+kb.Enter))
	holds(`document.querySelectorAll("tbody tr").length == 2`)

	// The keyboard alone overlays runs.
	do(chromedp.Focus(chromedp.CSS("#run-15")), chromedp.KeyEvent(" "), chromedp.Focus(chromedp.CSS("#run-45")), chromedp.KeyEvent(" "),
		chromedp.Focus(chromedp.CSS("#overlay")), chromedp.KeyEvent(kb.Enter))
	holds(`location.pathname == "/overlay" && document.querySelectorAll(".spot.line").length == 2`)

	click("#theme")
	do(chromedp.Navigate(address + "/sql"))
	holds(`getComputedStyle(document.body).backgroundColor == "rgb(22, 24, 28)"`)
	click("main button")
	holds(`document.querySelectorAll("tbody tr").length == 2`)

	do(chromedp.EmulateViewport(360, 700))
	for _, path := range []string{"/", "/sweep?name=s", "/runs", "/run?id=1", "/sql"} {
		do(chromedp.Navigate(address + path))
		holds(`!document.querySelector("[aria-busy]") && document.documentElement.scrollWidth <= 360`)
	}
}
