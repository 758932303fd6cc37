package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
)

// A driver moves a real browser's pointer and presses its keys.
type driver interface {
	navigate(address string)
	// evaluate returns the value of a JavaScript expression that gives a string.
	evaluate(expression string) (string, error)
	// move takes the pointer along some places, with its button down if it drags.
	move(drags bool, places ...place)
	press(keys string)
}

// A place is in pixels from the top left corner of the window.
type place struct{ X, Y float64 }

// A browser is on the dashboard of a desk.
type browser struct {
	*desk
	driver
	address string
}

// shorthands are what the tests' JavaScript can use. spotsOf gives a chart's spots at their places in the window.
const shorthands = `
	const one = (selector) => document.querySelector(selector);
	const all = (selector) => [...document.querySelectorAll(selector)];
	const text = (selector) => one(selector).innerText;
	const query = new URLSearchParams(location.search);
	const mapOf = (chart) => JSON.parse(one(chart + " script").textContent);
	const spotsOf = (chart, wanted = () => true) => {
		const box = one(chart + " .plot").getBoundingClientRect();
		return mapOf(chart).shapes.filter(wanted).flatMap((shape) => shape.spots)
			.map((spot) => ({...spot, x: spot.x + box.x, y: spot.y + box.y}));
	};
	const column = (name) => {
		const index = all("table.runs th").find((th) => th.innerText.trim() == name).cellIndex;
		return all("table.runs tbody tr").map((row) => row.cells[index].innerText.trim());
	};
	const isBusy = (part) => {
		const box = part.getBoundingClientRect();
		return part.checkVisibility() && box.bottom > 0 && box.top < innerHeight;
	};
	const settled = document.readyState == "complete" && !all("[aria-busy]").some(isBusy);`

func (b *browser) try(expression string) (string, error) {
	return b.evaluate("(() => {" + shorthands + "return JSON.stringify((" + expression + ") ?? null)})()")
}

// read puts the value of an expression into the target.
func (b *browser) read(expression string, target any) {
	b.Helper()
	value, err := b.try(expression)
	testkit.Check(b, err)
	testkit.Check(b, json.Unmarshal([]byte(value), target))
}

// sees waits until all that is on the screen has loaded, and the JavaScript conditions hold.
func (b *browser) sees(conditions ...string) {
	b.Helper()
	script := "[" + strings.Join(append(conditions, "settled"), ", ") + "].map(Boolean)"
	deadline := time.Now().Add(patience)
	for {
		holds, err := b.try(script)
		if err == nil && !strings.Contains(holds, "false") {
			return
		}
		if time.Now().After(deadline) {
			page, _ := b.try(`[location.href, text("body").slice(0, 1500), one("#tip")?.innerText]`)
			b.Fatalf("%s\nis %s (%v) on\n%s", script, holds, err, page)
		}
		time.Sleep(30 * time.Millisecond)
	}
}

func (b *browser) visit(path string) {
	b.Helper()
	b.navigate(b.address + path)
	b.sees()
}

// run waits for nothing.
func (b *browser) run(expression string) {
	b.Helper()
	b.read("void ("+expression+")", new(any))
}

// reveal scrolls to an element until it stays in the middle, which it does once the parts around it have loaded.
func (b *browser) reveal(selector string) {
	b.Helper()
	b.sees(fmt.Sprintf(`((element) => {
		const before = element.getBoundingClientRect().y;
		element.scrollIntoView({block: "center", inline: "center"});
		return Math.abs(element.getBoundingClientRect().y - before) < 1 &&
			!all("[aria-busy]").some((part) => part.checkVisibility() && part.getBoundingClientRect().bottom > -400 &&
				part.getBoundingClientRect().top < innerHeight);
	})(one(%q))`, selector))
}

// within returns the place at a share of the way down an element's middle.
func (b *browser) within(selector string, down float64) place {
	b.Helper()
	var at place
	const script = `((box) => ({x: box.x + box.width / 2, y: box.y + %g * box.height}))
		(one(%q).getBoundingClientRect())`
	b.read(fmt.Sprintf(script, down, selector), &at)
	return at
}

func (b *browser) click(selector string) {
	b.Helper()
	b.reveal(selector)
	b.move(true, b.within(selector, 0.5))
}

// typeInto replaces any text that the element has.
func (b *browser) typeInto(selector, keys string) {
	b.Helper()
	b.reveal(selector)
	b.run(fmt.Sprintf(`one(%q).focus(), one(%[1]q).select?.()`, selector))
	b.press(keys)
}

// choose picks a menu's option by typing its start, and leaves the menu.
func (b *browser) choose(name, start string) {
	b.Helper()
	b.typeInto("select[name="+name+"]", start)
}

// A chartSpot is one of a chart's map, at its place in the window.
type chartSpot struct {
	place
	Run  int64
	Text string
}

// spots takes a JavaScript test of a shape.
func (b *browser) spots(chart, wanted string) []chartSpot {
	b.Helper()
	b.reveal(chart + " .plot")
	var spots []chartSpot
	b.read(fmt.Sprintf("spotsOf(%q, (shape) => %s)", chart, wanted), &spots)
	return spots
}

// spotSaying returns the topmost spot whose text holds some.
func (b *browser) spotSaying(chart, text string) chartSpot {
	b.Helper()
	b.reveal(chart)
	var found *chartSpot
	for _, spot := range b.spots(chart, "true") {
		if strings.Contains(spot.Text, text) {
			found = &spot
		}
	}
	if found == nil {
		b.Fatalf("no spot of %s says %q", chart, text)
	}
	return *found
}

func (b *browser) seesTip(text string) {
	b.Helper()
	b.sees(`!one("#tip").hidden`, fmt.Sprintf(`text("#tip").includes(%q)`, text))
}

// These are the keys, beside plain characters, that both drivers know.
const (
	enterKey = "\r"
	rightKey = "\u0303"
	upKey    = "\u0304"
)
