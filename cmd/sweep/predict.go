package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
)

func predictCommand() *cli.Command {
	return &cli.Command{
		Name:      "predict",
		Usage:     "write a prediction for each row of a table, by a run of a built-in task or a saved model",
		ArgsUsage: "RUN|MODEL FILE",
		Description: examples(
			"sweep predict 17 new.csv > predictions.csv",
			"sweep predict model.json new.csv --format json",
		),
		Flags: []cli.Flag{
			choice("format", "how to print", "csv", output.Formats...),
			&cli.StringFlag{Name: "encoding", Usage: "the `ENCODING` of the file, if not that of the training file"},
			&cli.StringSliceFlag{Name: "missing", Usage: "a further `SPELLING` of a missing cell; may be repeated"},
			choice("decimal", "the decimal mark, where the file does not prove it", "", ".", ","),
			dbFlag(),
		},
		Before: arguments(2, 2),
		Action: predict,
	}
}

func predict(c *cli.Context) error {
	name := c.Args().Get(1)
	file := os.Stdin
	if name != "-" {
		opened, err := os.Open(name)
		if err != nil {
			return usage("%w", err)
		}
		defer opened.Close()
		file = opened
	}
	model, err := findModel(c)
	if err != nil {
		return err
	}
	predictor, err := train.NewPredictor(model)
	if err != nil {
		return usage("%s: %w", c.Args().First(), err)
	}

	request := predictor.Request()
	request.Encoding = cmp.Or(c.String("encoding"), request.Encoding)
	request.Decimal = c.String("decimal")
	request.Missing = slices.Concat(request.Missing, c.StringSlice("missing"))
	if model.Reading == nil && !c.IsSet("missing") {
		advise("This model does not say how its file was read. If [data] listed codes under missing, give --missing.")
	}
	rows, err := interruptible(c, func() (*table.Scanner, error) { return table.NewScanner(file, name, request) })
	if err != nil {
		return usage("%s: %w", name, err)
	}
	if err := printPredictions(c, predictor, model.Target.Names(), rows); err != nil {
		return err
	}
	for _, found := range predictor.NewCategories() {
		advise(fmt.Sprintf("In %s, %s holds a category that training did not have, such as %q. It counts as none.",
			words.Count(found.Rows, "row"), found.Column, found.Example))
	}
	if rows.PassedOver > 0 {
		advise(fmt.Sprintf("No prediction was made for %s without data: empty rows, notes, headers or totals.",
			words.Count(rows.PassedOver, "row")))
	}
	return nil
}

// findModel trains the run that the first argument names again, or reads the saved model.
func findModel(c *cli.Context) (*train.Model, error) {
	name := c.Args().First()
	if runRanges(name) == nil {
		return loadModel(name)
	}
	var model *train.Model
	err := reading(func(c *cli.Context, r *database.Reader) error {
		run, err := findRun(c, r)
		if err != nil {
			return err
		}
		if run.Status == record.Diverged {
			return fmt.Errorf("run %d diverged, so its predictions would mean nothing", run.ID)
		}
		replayed, err := replayRun(c, r, run)
		if err != nil {
			return err
		}
		model, err = replayed.scoredModel(c)
		return err
	})(c)
	return model, err
}

func loadModel(path string) (*train.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, usage("%s is neither a run's number nor a saved model: %w", path, err)
	}
	defer file.Close()
	var model train.Model
	if err := json.NewDecoder(file).Decode(&model); err != nil {
		return nil, usage("%s is not a model that `sweep replay --save` wrote: %w", path, err)
	}
	return &model, nil
}

// printPredictions takes no classes for a regression.
func printPredictions(c *cli.Context, predictor *train.Predictor, classes []string, rows *table.Scanner) error {
	w := newWriter(c)
	if err := w.Columns(predictionColumns(rows.Identifiers, classes)); err != nil {
		return err
	}
	labels := make([]any, len(classes))
	for i, class := range classes {
		labels[i] = textCell(class)
	}

	var cells []any
	var writeErr error
	readErr := rows.Each(func(identifiers []string, inputs []table.Cell) error {
		cells = cells[:0]
		for _, identifier := range identifiers {
			cells = append(cells, textCell(identifier))
		}
		answer := predictor.Predict(inputs)
		if classes != nil {
			cells = append(cells, likeliest(labels, answer))
		}
		for _, number := range answer {
			cells = append(cells, number)
		}
		writeErr = cmp.Or(w.Row(cells), c.Err())
		return writeErr
	})
	if err := cmp.Or(writeErr, w.Close()); err != nil {
		return err
	}
	if readErr != nil {
		return usage("%s: %w; the predictions end before that line", c.Args().Get(1), readErr)
	}
	return nil
}

func predictionColumns(identifiers, classes []string) []string {
	var columns []string
	for _, name := range identifiers {
		columns = append(columns, cmp.Or(name, "index"))
	}
	columns = append(columns, "prediction")
	for _, class := range classes {
		columns = append(columns, "probability_"+class)
	}
	return columns
}

// likeliest returns no class if the inputs were so large that the probabilities overflowed.
func likeliest(labels []any, probabilities []float64) any {
	highest := slices.Max(probabilities)
	if math.IsNaN(highest) {
		return nil
	}
	return labels[slices.Index(probabilities, highest)]
}

// textCell keeps a cell's spelling, even that of a signed number, which CSV would otherwise guard as a formula.
func textCell(text string) any {
	_, err := strconv.ParseFloat(text, 64)
	if err == nil && strings.Trim(text, "+-.0123456789") == "" {
		return output.Numeral(text)
	}
	return text
}
