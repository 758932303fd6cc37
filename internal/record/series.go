// Package record holds the plain data that passes from runners to the database: points, events and outcomes.
package record

// A Series holds points of one metric of one run. A later value for a step replaces an earlier one.
type Series struct {
	Name   string
	Steps  []int64
	Values []float64
	// Times holds the Unix time of each point, in seconds. It is nil where that is not known.
	Times []float64

	// Replaces is set if all earlier points of the metric are void. Without points, the metric is then gone.
	Replaces bool
	Provenance
}

// Provenance says where a series came from. Each report of a series gives all of it anew.
type Provenance struct {
	Source Source
	// Line is the printed line, or the file, behind the last point.
	Line string
	// Doubt, if not empty, says why the values cannot be trusted. No winner is named by such a series.
	Doubt string
	// Folds holds the first step of each fold, if the series runs through several. The run's score is then their mean.
	Folds []int64
}

// A Source is one way in which a run's points reach us. Built-in tasks and Go functions have none.
type Source string

// Output is what a program prints. The others are exact: they give names, steps and full precision.
const (
	Output      Source = "output"
	TensorBoard Source = "tensorboard"
	Lightning   Source = "lightning"
	Wandb       Source = "wandb"
	MLflow      Source = "mlflow"
)
