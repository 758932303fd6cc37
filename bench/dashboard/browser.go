package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/sweep/sweep/internal/present/web"
)

func openBrowser(ctx context.Context) (context.Context, context.CancelFunc) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"),
		chromedp.WindowSize(1400, 1000),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Getuid() == 0),
	)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	return ctx, func() {
		closeTab()
		stop()
	}
}

// timing gives the milliseconds that a change of the view takes, or without one, those since the navigation began.
const timing = `(async (change) => {
	const frame = () => new Promise(requestAnimationFrame);
	const isOnScreen = (part) => part.checkVisibility() && part.getBoundingClientRect().top < innerHeight;
	const painted = async () => {
		while ([...document.querySelectorAll("[aria-busy]")].some(isOnScreen)) await frame();
		await frame();
		return performance.now();
	};
	if (!change) return painted();
	const { changeView, loadParts } = await import(document.querySelector("script[type=module]").src);
	await loadParts();
	const began = await painted();
	changeView(new URLSearchParams(change));
	return await painted() - began;
})(%q)`

// A site serves one dashboard after another at one address, so that the browser keeps their scripts, as it does in use.
type site struct {
	*httptest.Server
	dashboard atomic.Value
}

func newSite() *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.dashboard.Load().(http.Handler).ServeHTTP(w, r)
	}))
	return s
}

func (v view) timeBrowser(ctx context.Context, s *site, path string) (time.Duration, error) {
	// Leaving the last page first keeps its requests from warming the dashboard that is timed.
	s.dashboard.Store(web.NewDashboard(path))
	if err := chromedp.Do(ctx, chromedp.Navigate(s.URL+"/sql")); err != nil {
		return 0, err
	}
	s.dashboard.Store(web.NewDashboard(path))
	if err := chromedp.Do(ctx, chromedp.Navigate(s.URL+v.page)); err != nil {
		return 0, err
	}
	script := chromedp.Evaluate[float64](fmt.Sprintf(timing, v.change), chromedp.EvalAwaitPromise)
	milliseconds, err := chromedp.Run(ctx, script)
	return time.Duration(milliseconds * float64(time.Millisecond)), err
}
