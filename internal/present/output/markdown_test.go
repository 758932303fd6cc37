package output

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

var markupPieces = []string{
	"_", "__", "*", "~", "~~", "`", `\`, "|", "<", ">", "[", "]", "(", ")", "!", "&", "#", "^", "$", "@", ":", "-", "=",
	" ", ".", ";", "e", "é", "7", "日", "“", "amp", "<b>", "[^1]",
	"www.example.org", "http://example.org", "a@example.org",
}

var tagOrText = regexp.MustCompile(`<[^>]*>|[^<\n]+`)

func TestTextStaysTextInMarkdown(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote))
	// render returns the tags and texts of the page, in order.
	render := func(t rapid.TB, text string) []string {
		source := "### " + Markdown(text) + "\n\n" + written(t, "markdown", []string{text}, []any{text})
		var page strings.Builder
		if err := renderer.Convert([]byte(source), &page); err != nil {
			t.Fatal(err)
		}
		return tagOrText.FindAllString(page.String(), -1)
	}
	plain := render(t, "plain")

	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom(markupPieces), 1, 12).Draw(t, "pieces")
		text := strings.TrimSpace(strings.Join(pieces, ""))
		if text == "" {
			t.Skip()
		}
		got := render(t, text)
		if len(got) != len(plain) {
			t.Fatalf("%s is shown as %q", text, got)
		}
		for i, want := range plain {
			if want == "plain" {
				want = text
			}
			if html.UnescapeString(got[i]) != want {
				t.Fatalf("%s is shown as %q", text, got)
			}
		}
	})
}

func TestMarkdownEscapesOnlyWhatItMust(t *testing.T) {
	for text, want := range map[string]string{
		"val_loss":         "val_loss",
		"lr=1e-05, 12:30.": "lr=1e-05, 12:30.",
		"_e_":              `\_e\_`,
		"~~s~~":            `\~\~s\~\~`,
		"$x$ :smile:":      `\$x\$ \:smile:`,
	} {
		if got := Markdown(text); got != want {
			t.Errorf("%s is written as %s, want %s", text, got, want)
		}
	}
}
