package mlflow

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

func TestAnySpellingComesBack(t *testing.T) {
	spelling := rapid.OneOf(rapid.StringMatching(`[-+]?[0-9]{0,20}\.?[0-9]{0,3}([eE]-?[0-9]{1,3})?`), rapid.String(),
		rapid.SampledFrom([]string{"True", "true", "None", "inf", "nan", "-0", "1_000", "0x10"}))
	rapid.Check(t, func(t *rapid.T) {
		text := spelling.Draw(t, "text")
		values, tags := toStored(map[string]string{"p": text}, nil)
		params, visibleTags := fromStored(param.FromJSON(values.JSON()), tags)
		if params["p"] != text || len(visibleTags) > 0 {
			t.Fatalf("got %q with the tags %v", params["p"], visibleTags)
		}
	})
}

func TestRunsThatDifferInTheirSeedAreOneConfigAndReadBackAsLogged(t *testing.T) {
	c := served(testkit.NewLab(t))
	for _, seed := range []string{"1", "2"} {
		id := c.start("seed " + seed)
		params := map[string]string{"seed": seed, "lr": "1.0", "decay": "1e-05", "fast": "true"}
		c.logParams(id, params)
		c.log(id, "val_loss", point{value: 0.5})
		c.end(id)
		c.equal(c.get(id).Data.Params, pairsOf(params))
	}
	c.Expect(`SELECT runs, lr < 2, params ->> 'decay' < 0.001 FROM configs`, "[[2 1 1]]")
}

func TestABadBatchChangesNothing(t *testing.T) {
	underBoth(t, func(c *client) {
		id := c.start("a")
		c.logParams(id, map[string]string{"p": "1"})
		good := []wirePoint{point{value: 1}.wire("m")}
		changed := []pair{{Key: "p", Value: "1.0"}}
		c.refuses("runs/log-batch", object{"run_id": id, "metrics": good, "params": changed}, "not allowed")
		c.refuses("runs/log-batch", object{"run_id": id, "metrics": append(good, wirePoint{Key: "m"})}, "a value")
		c.refuses("runs/log-metric", object{"run_id": id, "key": "m", "value": "high"}, "no number")
		c.refuses("runs/log-metric", object{"run_id": "99", "key": "m", "value": 1}, "99")
		c.equal(c.get(id).Data.Params, "[{p 1}]")
		c.Expect(`SELECT count(*) FROM metrics`, "[[0]]")
	})
}

func TestADeletedRunCannotWinUntilItIsRestored(t *testing.T) {
	c := served(testkit.NewLab(t))
	id := c.start("a")
	c.log(id, "val_loss", point{value: 0.5})
	c.end(id)
	c.call("runs/delete", object{"run_id": id})
	c.Expect(`SELECT status, error FROM runs`, "[[failed deleted through MLflow]]")
	c.call("runs/restore", object{"run_id": id})
	c.Expect(`SELECT status, val_loss FROM runs`, "[[completed 0.5]]")
}

func TestTheIDOfARemovedExperimentNamesNoOther(t *testing.T) {
	c := served(testkit.NewLab(t))
	first := c.call("experiments/create", object{"name": "first"}).ExperimentID
	db := c.Open()
	_, err := db.Remove("first", func() ([]int64, error) { return nil, nil })
	testkit.Check(t, err)
	_, err = db.Track("second", nil)
	testkit.Check(t, err)
	c.refuses("runs/create", object{"experiment_id": first}, "sweep rm")
	c.Expect(`SELECT count(*) FROM runs`, "[[0]]")
}

func TestARunThatIsBeingTrackedIsOnlyRead(t *testing.T) {
	c := served(testkit.NewLab(t))
	db := c.Open()
	sweep, err := db.Track("mine", nil)
	testkit.Check(t, err)
	_, err = db.TrackRun(sweep, nil, &record.Origin{Command: []string{"train"}})
	testkit.Check(t, err)
	c.equal(c.get("1").Info.Status, running)
	c.refuses("runs/update", object{"run_id": "1", "status": finished}, "sweep track")
}
