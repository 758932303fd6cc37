package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/support/scalar"
)

// random is put together so that no scanner takes this file for a leak.
var random = strings.Repeat("a1B2", 8)

func TestTextMasksJustTheSecret(t *testing.T) {
	for _, form := range []string{
		"--password=%s --lr=0.1", "train --api-key %s --lr 0.1", "PGPASSWORD=%s psql", "db.password=%s,lr=0.1",
		`{"apiKey": "%s", "lr": 1}`, `{\"client_secret\":\"%s\"}`, "{'hf_token': '%s'}", "token = %s",
		"Authorization: Bearer %s", "X-Api-Key: %s", "export WANDB_API_KEY='%s'; train", "API_KEY_2=%s",
		"postgres://me:%s@host:5432/db", "redis://:%s@host", "https://host/a?sv=1&sig=%s&lr=2",
		"https://host/a?X-Amz-Signature=%s", "https://host/a?key=%s", "Server=a;Pwd=%s;Database=b",
	} {
		want := fmt.Sprintf(form, Mask)
		if got := Text(fmt.Sprintf(form, "hunter2")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, form := range []string{"hf_%s", "use sk-%s now", "ghp_%s", "https://%s@host/repo", "key=%s", "Bearer %s"} {
		want := fmt.Sprintf(form, Mask)
		if got := Text(fmt.Sprintf(form, random)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSettingsAreNoSecrets(t *testing.T) {
	for _, setting := range strings.Fields(`max_tokens=100000000 key_dim=64 tokenizer=bert-base-uncased num_keys=4
		sort_key=val_loss key=val_accuracy key_padding=longest eos_token=endoftext pad_token_id=50256 token=cls
		use_auth_token=true hf_token=None password_file=/run/pw api_key_env=OPENAI_KEY mask_token=[MASK] token=4096
		author=someone forward_pass=chunked passes=100000 monkey=capuchin keyword=learning secret_dim=1024
		metric_key=eval/accuracy credentials=account.json password={password} token=$HF_TOKEN tokens_per_batch=4096
		loss_per_token=2.5 model=sk-learn-random-forest-classifier data=hf_datasets_cache_folder PWD=/home/me
		url=https://host:8080/repo@main repo=ssh://git@host/repo data=abfss://container@account/a signature=default
		additional_special_token=<extra_id_0> cache_key=resnet50_imagenet_v2 token_dropout=0.1`) {
		name, value, _ := strings.Cut(setting, "=")
		command := []string{setting, "--" + setting, "--" + name, value}
		if got := Command(command); !slices.Equal(got, command) && name != "PWD" {
			t.Errorf("%q became %q", command, got)
		}
		if got := Param(name, scalar.FromText(value)); got != scalar.FromText(value) || Text(setting) != setting {
			t.Errorf("%s became %v, or %s", setting, got, Text(setting))
		}
	}
}

func TestCommandKeepsWhatFollowsASecret(t *testing.T) {
	got := Command([]string{"TOKEN=hunter2 train --lr 1", "--token", "--lr", "2", "--password", "a b", "--secret=c d"})
	want := []string{"TOKEN=*** train --lr 1", "--token", "--lr", "2", "--password", Mask, "--secret=***"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoSecretIsLeft(t *testing.T) {
	names := rapid.SampledFrom([]string{"password", "api_key", "hub.token", "clientSecret", "AWS_SECRET_ACCESS_KEY"})
	values := rapid.StringMatching(`Zq[0-9][A-Za-z0-9+/=_!#%*@-]{5,30}`)
	rapid.Check(t, func(t *rapid.T) {
		name := names.Draw(t, "name")
		value := values.Draw(t, "value")
		var m Masker
		command := m.Command([]string{"--" + name, value, name + "=" + value, "run --" + name + "='" + value + "'"})
		param := Param(name, value)
		all := fmt.Sprint(command, param, Param(name, scalar.ListOf(value)), m.Text(value+" was refused"))
		if strings.Contains(all, "Zq") {
			t.Fatalf("%s is left in %s", value, all)
		}
		if !slices.Equal(Command(command), command) || Param(name, param) != param {
			t.Fatalf("masking %s again changes it", all)
		}
		if Param(name, value+"x") == param {
			t.Fatalf("two values have the mask %s", param)
		}
	})
}

func TestAnyTextCanBeMasked(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"token", "password", "=", ":", " ", `"`, `\`, "'", "--", "://", "@", "?", "sig",
		"hf_", random, Mask, "İ", "\xff",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		if masked := Text(text); masked != text && !strings.Contains(masked, Mask) {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}
