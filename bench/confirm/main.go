// Command confirm measures how good a confirmed winner is, and how often its interval holds the truth.
//
// It trains each problem's configs once with many seeds. Then it replays a search with 3 of those seeds, and a race
// with 50% more runs, many times over. The truth is a config's mean over 200 seeds that neither of them saw.
//
//	go run ./bench/confirm [-configs 200] [-replays 1000]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
)

// seedsFor returns enough seeds for the truth, the search and the longest race among that many configs.
func seedsFor(configs int) int { return truthSeeds + searchSeeds + 50 + configs/2 }

func main() {
	configs := flag.Int("configs", 200, "configs in each search")
	replays := flag.Int("replays", 1000, "searches and races for each problem")
	flag.Parse()
	fmt.Println("| Problem | Search's winner | Confirmed winner | Interval covers | Extra runs | Unstable |")
	fmt.Println("|---|---|---|---|---|---|")
	for _, p := range append([]problem{tuning}, heldOut...) {
		recorded, err := recordRuns(context.Background(), p, *configs, seedsFor(*configs))
		if err != nil {
			log.Fatal(err)
		}
		s := recorded.replayMany(*replays)
		fmt.Printf("| %s | %.1f%% | %.1f%% | %.1f%% | %.0f%% | %.1f%% |\n",
			p.name, 100*s.searchRegret, 100*s.confirmedRegret, 100*s.covered, 100*s.extraRuns, 100*s.unstable)
	}
}
