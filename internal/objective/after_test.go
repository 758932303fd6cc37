package objective

import (
	"testing"

	"github.com/sweep/sweep/internal/record"
)

func TestALoggedSeriesThatEndsAfterTrainingIsInDoubt(t *testing.T) {
	stats := func(name string, source record.Source, last float64) record.Stats {
		return record.Stats{Name: name, Last: record.Point{Value: last}, Provenance: record.Provenance{Source: source}}
	}
	for last, inDoubt := range map[float64]bool{0.660856: true, 0.542715: false, 0.66102: false} {
		summary := record.Summary{
			stats("eval_loss", record.MLflow, last),
			stats("val_loss", record.MLflow, last),
			stats("eval_loss_after_training", record.Output, 0.6609),
		}
		verdict := Default().Judge(record.End{Outcome: record.Finished}, summary)
		if (verdict.Doubt != "") != inDoubt {
			t.Errorf("ending on %v: got %+v", last, verdict)
		}
	}
}
