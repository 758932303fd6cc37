package record

// A Baseline holds what always guessing the mean, or the commonest class, scores on a problem's data.
type Baseline struct {
	// Class is the commonest, or empty for a regression.
	Class          string `json:"class,omitempty"`
	TrainingRows   int    `json:"training_rows"`
	ValidationRows int    `json:"validation_rows"`
	TestRows       int    `json:"test_rows"`
	// Scores is by seed, since that draws the validation rows, and then by metric.
	Scores map[int64]map[string]float64 `json:"scores"`
}
