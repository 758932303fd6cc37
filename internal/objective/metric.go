package objective

import "slices"

// A Choice is the series that a metric stands for.
type Choice struct {
	// Name is empty if no series fits, or if several do.
	Name string
	// Candidates holds the series that fit, if there are several.
	Candidates []string
	// Final is set if no series that is yet to be reported could change the choice.
	Final bool
}

// Choose finds the series that a metric stands for, among those reported. "" asks for the default metric.
func Choose(metric string, reported []string) Choice {
	wanted := []string{metric}
	if metric == "" {
		wanted = []string{"val_loss", "loss"}
	}
	for i, name := range wanted {
		if slices.Contains(reported, name) {
			return Choice{Name: name, Final: i == 0}
		}
	}
	return Choice{}
}
