package table

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

// This file checks that a column's currency and percent signs put all its numbers on one scale.

// currencyWords may stand before a number. Any other letters there make it a code, and so does a currency's code
// without a space, as in CAD2.
var currencyWords = []string{
	"Rs.", "Rs", "Rp.", "Rp", "R$", "US$", "A$", "AU$", "C$", "CA$", "NZ$", "HK$",
	"USD ", "EUR ", "GBP ", "INR ", "CHF ", "JPY ", "CNY ", "CAD ", "AUD ", "AED ", "BRL ",
}

// cutCurrencyWord returns the word that a cell starts with, or "", and the rest.
func cutCurrencyWord(cell string) (word, rest string) {
	if cell[0] < 'A' || cell[0] > 'Z' {
		return "", cell
	}
	for _, word := range currencyWords {
		if rest, found := strings.CutPrefix(cell, word); found {
			return strings.TrimRight(word, ". "), rest
		}
	}
	return "", cell
}

// currencyOf returns the currency of a cell that is a number, or "".
func currencyOf(cell string) string {
	if word, _ := cutCurrencyWord(cell); word != "" {
		return word
	}
	return strings.TrimFunc(cell, func(r rune) bool { return !unicode.Is(unicode.Sc, r) })
}

// symbols holds what a numeric column's cells have had beside their digits.
type symbols struct {
	currency     string
	firstPercent string  // as describeCell gives it
	mostPercent  float64 // the largest magnitude with a percent sign, as a share
}

// noteSymbols takes a cell that has been read as x.
func (c *column) noteSymbols(cell string, x float64, line int) error {
	if strings.Contains(cell, "%") {
		if c.firstPercent == "" {
			c.firstPercent = c.describeCell(cell, line)
		}
		c.mostPercent = max(c.mostPercent, math.Abs(x))
	}
	currency := currencyOf(cell)
	if c.currency == "" {
		c.currency = currency
	}
	if currency != "" && currency != c.currency {
		return fmt.Errorf("%s is in %s, and earlier cells are in %s; give them all in one currency",
			c.describeCell(cell, line), currency, c.currency)
	}
	return nil
}

// checkPercents refuses a column in which 45% stands beside 45, which could mean the same or a hundred times as much.
// A bare share, such as 0.45, is clear.
func (c *column) checkPercents(rows int, valueAt func(row int) float64) error {
	if c.firstPercent == "" || c.kind != numericColumn {
		return nil
	}
	const rounding = 1e-6 // of float32
	limit := max(1, c.mostPercent) * (1 + rounding)
	for row := range rows {
		if x := valueAt(row); math.Abs(x) > limit {
			return fmt.Errorf("%s has a percent sign, and other cells, such as %.7g, have none; "+
				"write them all in one way", c.firstPercent, x)
		}
	}
	return nil
}

func (r *reader) checkPercents() error {
	targets := r.table.Targets
	err := r.target.checkPercents(len(targets), func(row int) float64 { return targets[row] })
	if err != nil {
		return err
	}
	for feature, c := range r.features {
		if err := c.checkPercents(len(targets), func(row int) float64 { return r.valueAt(row, feature) }); err != nil {
			return err
		}
	}
	return nil
}
