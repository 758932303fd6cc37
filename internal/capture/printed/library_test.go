package printed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/objective"
)

// libraryOutputs lists, for what a real library printed, the series that its own history holds.
// The first is the default metric, unless the log has no clear one.
var libraryOutputs = []struct {
	file    string
	want    []string
	unclear bool
}{
	{file: "keras-evaluate", want: []string{
		"val_loss[1:0.7364 2:0.6337 3:0.5619 4:0.5046]", "loss[1:0.832 2:0.6911 3:0.6078 4:0.5467]",
		"loss_after_training[4:0.5107]", "test_accuracy[4:0.84375]",
	}},
	{file: "keras-bar-evaluate", want: []string{
		"val_loss[1:0.7364 2:0.6337 3:0.5619 4:0.5046]", "loss[1:0.832 2:0.6911 3:0.6078 4:0.5467]",
	}},
	{file: "keras-checkpoint", want: []string{"val_loss[1:0.7364 2:0.6337 3:0.5619 4:0.5046]"}},
	{file: "keras-second-fit", want: []string{"val_loss[1:0.8238 2:0.7525 3:0.7023 4:0.6645 5:0.4117 6:0.2866]"}},
	{file: "lightgbm-cv", want: []string{"val_binary_logloss[1:0.470648 2:0.367696 3:0.307517 4:0.266408]"}},
	{file: "lightgbm-early-stopping", want: []string{
		"valid_1_binary_logloss[1:0.459365 2:0.351426 3:0.285553 4:0.226553 5:0.185989]",
	}},
	{file: "lightgbm-two-sets", unclear: true, want: []string{
		"valid_0_binary_logloss[1:0.459365 2:0.351426 3:0.285553 4:0.226553]",
		"valid_1_binary_logloss[1:0.454804 2:0.343642 3:0.269391 4:0.206046]",
	}},
	{file: "lightning-stopped", want: []string{"val_loss[0:0.665]"}},
	{file: "lightning-test-table", want: []string{"val_loss[3:0.408]", "test_acc[3:0.8515625]"}},
	{file: "lightning-tqdm", want: []string{
		"val_loss[1:0.46 3:0.357]", "train_loss_epoch[0:0.622 1:0.521 2:0.449 3:0.394]",
	}},
	{file: "lightning-wrapped", want: []string{"val_loss[9:0.21]", "val_acc[9:0.914]", "train_loss_epoch[9:0.14]"}},
	{file: "logging", want: []string{"val_loss[1:2.0506 2:1.7162 3:1.3837 4:1.0438]"}},
	{file: "pytorch-mnist", want: []string{
		"test_average_loss[1:0.2317 2:0.2134 3:0.2061]", "test_accuracy[1:90.6 2:90.5 3:91]",
		"train_loss[1:0.1231 2:0.080747 3:0.064217]",
	}},
	{file: "sklearn-boosting", unclear: true, want: []string{"train_loss[1:0.9097 2:0.7733 3:0.658 4:0.5654]"}},
	{file: "sklearn-mlp", unclear: true, want: []string{
		"val_score[1:0.658537 2:0.829268 3:0.878049 4:0.926829]", "accuracy[4:0.94]", "macro_avg_recall[4:0.94]",
	}},
	{file: "torchrun", want: []string{"val_loss[1:0.6751 2:0.5415 3:0.4656]"}},
	{file: "tqdm-two-bars", want: []string{"loss[1:0.769 2:1.67 3:0.435 4:0.909 5:0.303 6:0.625]?"}},
	{file: "transformers-fractional", want: []string{
		"eval_loss[1:0.6338 3:0.2132 4:0.09461]", "loss[2:0.6609 4:0.2171]",
	}},
	{file: "transformers-test", want: []string{
		"eval_loss[1:0.6338 2:0.2132 3:0.09461]", "eval_loss_after_training[3:0.6019]",
	}},
	{file: "xgboost", want: []string{
		"eval-logloss[0:0.44725 10:0.09706 20:0.06955 30:0.06368 40:0.05735 50:0.05776 59:0.05805]",
	}},
	{file: "xgboost-sklearn", unclear: true, want: []string{
		"validation_1-logloss[0:0.44725 1:0.33999 2:0.27059 3:0.22053 4:0.18716]",
	}},
}

func libraryOutput(t testing.TB, file string) string {
	t.Helper()
	output, err := os.ReadFile(filepath.Join("testdata", file+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func nameIn(description string) string {
	return description[:strings.IndexByte(description, '[')]
}

func TestOutputOfRealLibraries(t *testing.T) {
	for _, c := range libraryOutputs {
		t.Run(c.file, func(t *testing.T) {
			output := libraryOutput(t, c.file)
			all := read(output, Options{}, len(output))
			for _, want := range c.want {
				if got := describe(all[nameIn(want)]); got != want {
					t.Errorf("got %q, want %s among %v", got, want, all.names())
				}
			}
			choice := objective.Choose("", all.names())
			if c.unclear && choice.Candidates == nil || !c.unclear && choice.Name != nameIn(c.want[0]) {
				t.Errorf("the default metric is %+v", choice)
			}
			if bytewise := read(output, Options{}, 1); bytewise.String() != all.String() {
				t.Errorf("byte by byte: %s\nat once: %s", bytewise, all)
			}
		})
	}
}

func TestBannersStayOut(t *testing.T) {
	for file, want := range map[string][]string{
		"lightning-stopped": {"val_loss"},
		"lightning-wrapped": {"train_loss_epoch", "train_loss_step", "val_acc", "val_loss"},
		"logging":           {"train_loss", "val_acc", "val_loss"},
		"torchrun":          {"loss", "val_loss"},
	} {
		if got := read(libraryOutput(t, file), Options{}, 4096).names(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}
