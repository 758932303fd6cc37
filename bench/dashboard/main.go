// Command dashboard times the dashboard on large databases:
//
//	go run ./bench/dashboard [-folder FOLDER] [-only PATTERN] [-profile FILE]
//
// Each time is the median of some tries. "Server" is the first request to a new dashboard, which has loaded nothing.
// "Browser" lasts until Chromium has painted all that is on its screen, also with a new dashboard for each page.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/present/web"
)

// A view is a page, and perhaps a change of it.
type view struct {
	name     string
	database string
	page     string
	change   string // of the address; if set, this is what is timed
	part     string // the request that the server is timed by, if that is not the page
}

func views() []view {
	var chosen []string
	for id := 1; id <= overlaidRuns; id++ {
		chosen = append(chosen, fmt.Sprint("run=", id))
	}
	fifty := strings.Join(chosen, "&")
	const brush = `brush={"name":"lr","isMetric":false,"from":"0.01","to":"0.1"}`
	zoom := func(name, database, page, runs, window string) view {
		part := "/part/curves?metric=loss&" + runs + "&" + window
		return view{name: name, database: database, page: page, change: window, part: part}
	}
	return []view{
		{name: "100,000 runs: the sweeps", database: manyRuns, page: "/"},
		{name: "100,000 runs: the sweep", database: manyRuns, page: "/sweep?name=many"},
		{
			name: "100,000 runs: a brush", database: manyRuns, page: "/sweep?name=many", change: brush,
			part: "/part/figure?name=many&kind=parallel&" + brush,
		},
		{name: "100,000 runs: ranked at best", database: manyRuns, page: "/sweep?name=many&at=best"},
		{name: "100,000 runs: by another metric", database: manyRuns, page: "/sweep?name=many&metric=val_accuracy"},
		{name: "100,000 runs: the table", database: manyRuns, page: "/runs"},
		{name: "100,000 runs: sorted", database: manyRuns, page: "/runs?sort=final.val_accuracy"},
		{name: "100,000 runs: filtered", database: manyRuns, page: "/runs?where=beta1%3E0.9"},
		{name: "100,000 runs: one of them", database: manyRuns, page: "/run?id=777"},
		{
			name: "10 million points: the run", database: longRun, page: "/run?id=1",
			part: "/part/curves?run=1&metric=loss",
		},
		zoom("10 million points: zoom to a million", longRun, "/run?id=1", "run=1", "from=4000000&to=5000000"),
		zoom("10 million points: zoom to 3,000", longRun, "/run?id=1", "run=1", "from=4000000&to=4003000"),
		{name: "10 million points: its sweep", database: longRun, page: "/sweep?name=long"},
		{
			name: "50 runs of 100,000 points: compared", database: fiftyRuns, page: "/overlay?" + fifty,
			part: "/part/curves?metric=loss&" + fifty,
		},
		zoom("50 runs: zoom to 20,000", fiftyRuns, "/overlay?"+fifty, fifty, "from=40000&to=60000"),
		zoom("50 runs: zoom to 2,000", fiftyRuns, "/overlay?"+fifty, fifty, "from=40000&to=42000"),
	}
}

func main() {
	folder := flag.String("folder", "", "keep the databases in this folder, and use those that are there")
	only := flag.String("only", "", "time only the views whose names match this regular expression")
	profile := flag.String("profile", "", "write a CPU profile of the server to this file")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	chosen := slices.DeleteFunc(views(), func(v view) bool { return !pattern.MatchString(v.name) })
	if err := run(context.Background(), *folder, *profile, chosen); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder, profile string, chosen []view) error {
	if folder == "" {
		temporary, err := os.MkdirTemp("", "sweep-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temporary)
		folder = temporary
	}
	paths, err := makeDatabases(ctx, folder, chosen)
	if err != nil {
		return err
	}
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	s := newSite()
	defer s.Close()
	ctx, closeBrowser := openBrowser(ctx)
	defer closeBrowser()

	fmt.Println("| View | Server, ms | Browser, ms |\n|---|---|---|")
	for _, v := range chosen {
		server, err := median(func() (time.Duration, error) { return v.timeServer(paths[v.database]) })
		if err != nil {
			return err
		}
		browser, err := median(func() (time.Duration, error) { return v.timeBrowser(ctx, s, paths[v.database]) })
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %d |\n", v.name, server.Milliseconds(), browser.Milliseconds())
	}
	return nil
}

func median(try func() (time.Duration, error)) (time.Duration, error) {
	const tries = 5
	var times []time.Duration
	for range tries {
		took, err := try()
		if err != nil {
			return 0, err
		}
		times = append(times, took)
	}
	slices.Sort(times)
	return times[tries/2], nil
}

// timeServer opens the page first where it times a change of it.
func (v view) timeServer(path string) (time.Duration, error) {
	dashboard := web.NewDashboard(path)
	addresses := []string{cmp.Or(v.part, v.page)}
	if v.change != "" {
		addresses = []string{v.page, v.part}
	}
	var took time.Duration
	for _, address := range addresses {
		answer := httptest.NewRecorder()
		began := time.Now()
		dashboard.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
		took = time.Since(began)
		if answer.Code != http.StatusOK {
			return 0, fmt.Errorf("%s: status %d: %s", address, answer.Code, answer.Body)
		}
	}
	return took, nil
}
