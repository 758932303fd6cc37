package mlflow

import (
	"math"
	"strings"
	"testing"
)

func (c *client) search(filter string, orderBy ...string) string {
	c.Helper()
	var names []string
	body := object{"experiment_ids": []string{defaultID}, "filter": filter, "order_by": orderBy, "max_results": 3}
	for {
		page := c.call("runs/search", body)
		for _, r := range page.Runs {
			names = append(names, r.Info.Name)
		}
		if page.NextPageToken == "" {
			return strings.Join(names, " ")
		}
		body["page_token"] = page.NextPageToken
	}
}

func TestASearchIsRightOrRefused(t *testing.T) {
	underBoth(t, func(c *client) {
		c.equal(c.search(""), "")
		values := map[string]float64{"low": 2, "high": 10, "nan": math.NaN()}
		ids := map[string]string{}
		for _, name := range []string{"low", "high", "nan", "none"} {
			ids[name] = c.start(name, pair{Key: "a.b", Value: name + " and more"})
			if value, ok := values[name]; ok {
				c.log(ids[name], "m", point{value: value})
			}
		}
		c.logParams(ids["low"], map[string]string{"p": "1.0"})
		c.logParams(ids["high"], map[string]string{"p": "1"})
		c.end(ids["low"])
		c.end(ids["nan"])

		for filter, want := range map[string]string{
			"":                                     "none nan high low",
			"metrics.m < 1e1":                      "low",
			"metric.m != 2":                        "nan high",
			"params.p = '1.0'":                     "low",
			"parameters.`p` != \"1.0\"":            "high",
			"tags.a.b = 'low and more'":            "low",
			"run_name LIKE 'n_n%'":                 "none nan",
			"run_name like 'N%'":                   "",
			"attributes.`Run Name` ILIKE 'H%'":     "high",
			"run.status = 'RUNNING' AND created>0": "none high",
			"run_id IN ('" + ids["nan"] + "','x')": "nan",
		} {
			c.equal(filter+": "+c.search(filter), filter+": "+want)
		}
		c.equal(c.search("", "metrics.m"), "low high nan none")
		c.equal(c.search("", "metrics.m DESC"), "high low nan none")

		for _, filter := range []string{
			"m < 1", "metrics.m = '2'", "params.p > '0'", "params.p = 1", "datasets.name = 'a'", "metrics.m LIKE '2'",
			"metrics.m = 2 or metrics.m = 10", "metrics.m = 2 and", "run_id IN 'a'", "status = ('a')",
		} {
			c.refuses("runs/search", object{"filter": filter}, "cannot")
		}
		c.refuses("runs/search", object{"order_by": []string{"m"}}, "cannot")
	})
}
