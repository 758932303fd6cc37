package main

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/sweep/sweep/internal/support/testkit"
)

type chromium struct {
	testing.TB
	ctx context.Context
}

// openChromium starts a browser that can look up no host's name.
func openChromium(d *desk, address string) (*browser, *chromium) {
	testkit.Need(d, "chromium", "--version")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"),
		chromedp.WindowSize(1300, 1000),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Getuid() == 0),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	d.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	d.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	d.Cleanup(cancel)
	c := &chromium{TB: d, ctx: ctx}
	return &browser{desk: d, driver: c, address: address}, c
}

func (c *chromium) do(actions ...chromedp.Action[chromedp.Void]) {
	c.Helper()
	testkit.Check(c, chromedp.Do(c.ctx, actions...))
}

func (c *chromium) navigate(address string) { c.do(chromedp.Navigate(address)) }

func (c *chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

func (c *chromium) move(drags bool, places ...place) {
	for i, at := range places {
		c.do(chromedp.MouseEvent("mouseMoved", at.X, at.Y))
		if drags && i == 0 {
			c.do(chromedp.MouseEvent("mousePressed", at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		}
		if drags && i == len(places)-1 {
			c.do(chromedp.MouseEvent("mouseReleased", at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		}
	}
}

func (c *chromium) press(keys string) { c.do(chromedp.KeyEvent(keys)) }
