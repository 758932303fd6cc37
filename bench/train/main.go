// Command train lets another library's search drive a built-in task, without a process for each trial.
//
// Each line of its input is a config in JSON, within the space of the sweep file that is its argument. It answers with
// a line that holds the val_loss of each epoch.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"

	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if len(os.Args) != 2 {
		return errors.New("usage: train SWEEP_FILE")
	}
	spec, err := sweepfile.Load(os.Args[1])
	if err != nil {
		return err
	}
	var runner train.Runner
	problems, err := runner.Problems(spec)
	if err != nil {
		return err
	}
	problem := problems[0]
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var given param.Values
		if err := json.Unmarshal(lines.Bytes(), &given); err != nil {
			return err
		}
		config := withFixed(given, problem.Space)
		if config == nil {
			return fmt.Errorf("%s is outside the space", lines.Text())
		}
		curves, _, err := runner.Replay(ctx, problem, config, problem.Seeds[0], config.Int("epochs"))
		if err != nil {
			return err
		}
		fmt.Println(curves["val_loss"])
	}
	return lines.Err()
}

// withFixed adds the parameters that do not vary. It returns nil if no branch holds the config.
func withFixed(given param.Values, s *space.Space) param.Values {
	for _, branch := range s.Branches {
		config := maps.Clone(branch.Fixed)
		maps.Copy(config, given)
		if s.Find(config) != nil {
			return config
		}
	}
	return nil
}
