package words

import (
	"math"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSpellings(t *testing.T) {
	letters := strings.Split("abcdefghijklmno", "")
	for _, c := range []struct{ got, want string }{
		{Number(999), "999"},
		{Number(-100), "-100"},
		{Number(-1000), "-1,000"},
		{Number(int64(math.MinInt64)), "-9,223,372,036,854,775,808"},
		{Count(0, "run"), "0 runs"},
		{Count(1, "run"), "1 run"},
		{Count(1200, "run"), "1,200 runs"},
		{List(letters[:14]), "a, b, c, d, e, f, g, h, i, j, k, l, m, n"},
		{List(letters), "a, b, c, d, e, f, g, h, i, j, k, l and 3 more"},
		{Shorten("größe", 5), "größe"},
		{Shorten("größer", 5), "größ…"},
		{Line("a\tb\x1b[2J\u202e\xff"), `a\tb\x1b[2J\u202e` + "\uFFFD"},
		{Lines("a\tb\n\x00"), "a\tb\n" + `\x00`},
		{Screen("\x1b[31m 10%\r100%\x1b[0m\r\ndone\a"), "100%\n" + `done\a`},
		{Shell("python", "--lr=1e-3", "", "it's"), `python --lr=1e-3 '' 'it'\''s'`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestUnknownSuggestsWhatWasMeant(t *testing.T) {
	valid := []string{"lr", "momentum", "adam", "adamw"}
	for name, want := range map[string]string{
		"learning_rate": `did you mean "lr"?`,
		"momentom":      `did you mean "momentum"?`,
		"m":             `did you mean "momentum"?`,
		"sgd_momentum":  `did you mean "momentum"?`,
		"AdamW":         `did you mean "adamw"?`,
		"xy":            "choose from lr, momentum, adam, adamw",
		"":              "choose from lr, momentum, adam, adamw",
	} {
		if got := Unknown("key", name, valid).Error(); got != `unknown key "`+name+`"; `+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := Unknown("key", "a", nil).Error(); got != `unknown key "a"` {
		t.Errorf("got %s", got)
	}
}

func TestShortenKeepsTheStartAndWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		n := rapid.IntRange(1, 12).Draw(t, "n")
		want := text
		if runes := []rune(text); len(runes) > n {
			want = string(runes[:n-1]) + "…"
		}
		if got := Shorten(text, n); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestLineLeavesNothingThatATerminalObeys(t *testing.T) {
	obeyed := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		if got := Line(text); !utf8.ValidString(got) || strings.ContainsFunc(got, obeyed) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAShellReadsQuotedWordsBack(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no POSIX shell")
	}
	given := []string{"", "two words", "$HOME", "größe", "a\nb", `'"'`}
	for c := rune(1); c <= unicode.MaxASCII; c++ {
		given = append(given, string(c))
	}
	output, err := exec.Command("sh", "-c", `printf '%s\0' `+Shell(given...)).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"); !slices.Equal(got, given) {
		t.Errorf("got %q, want %q", got, given)
	}
}
