package database

// HasFolds reports whether a metric runs through several folds in any of the runs.
func (r *Reader) HasFolds(runs []int64, metric string) (bool, error) {
	query := `SELECT 1 FROM series WHERE run_id` + inList + ` AND name = ? AND json_array_length(folds) > 1`
	found, err := r.conn.first(query, jsonOf(runs), metric)
	return found != nil, err
}

// CountPoints returns the number of a run's points, and of the different steps that they are at.
func (r *Reader) CountPoints(run int64) (points, steps int64, err error) {
	counts, err := r.conn.first(`SELECT count(*), count(DISTINCT step) FROM metrics WHERE run_id = ?`, run)
	if err != nil {
		return 0, 0, err
	}
	return counts.int(0), counts.int(1), nil
}
