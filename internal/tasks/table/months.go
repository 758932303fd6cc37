package table

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// monthNames has the twelve months of each language. A slash parts the forms of one month.
var monthNames = []string{
	"january february march april may june july august september october november december",
	"januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september oktober november dezember",
	"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
	"enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
	"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
	"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
	"januari februari maart/mrt april mei juni juli augustus september oktober november december",
	"januari februari mars/marts april maj juni juli augusti september oktober november desember",
	"januari februari maret april mei juni juli agustus/agt september oktober november desember",
	"ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
	"január február március április május június július augusztus szeptember október november december",
	"ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
	"styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maja czerwiec/czerwca lipiec/lipca " +
		"sierpień/sierpnia wrzesień/września października listopada grudzień/grudnia",
	"январь/января февраль/февраля марта апрель/апреля май/мая июнь/июня июль/июля августа " +
		"сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря",
}

// A month is what a word names. The zero value is none.
type month struct {
	number int
	// isDistinct is set for English and German. Short names in other languages are also words, such as set and out.
	isDistinct bool
}

const fewestLetters = 3

// monthsByWord holds each name, with and without its accents, and each start of it down to fewestLetters.
var monthsByWord = sync.OnceValue(func() map[string]month {
	const distinctLanguages = 2
	months := map[string]month{}
	for language, names := range monthNames {
		for i, forms := range strings.Fields(names) {
			for name := range strings.SplitSeq(forms+"/"+withoutAccents(forms), "/") {
				addStarts(months, name, month{number: i + 1, isDistinct: language < distinctLanguages})
			}
		}
	}
	return months
})

// monthBegunBy goes by a word's first letters alone, for where nothing but a month is to be expected.
func monthBegunBy(word string) month {
	if m := monthsByWord()[word[:min(len(word), fewestLetters)]]; m.isDistinct {
		return m
	}
	return month{}
}

func addStarts(months map[string]month, name string, m month) {
	letters := []rune(name)
	for length := fewestLetters; length <= len(letters); length++ {
		start := string(letters[:length])
		if earlier, isTaken := months[start]; !isTaken {
			months[start] = m
		} else if earlier.number != m.number { // as with jui, for juin and juillet
			months[start] = month{}
		}
	}
}

func withoutAccents(text string) string {
	plain, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), text)
	return plain
}

// isWeekday knows the English and German names, and their short forms.
func isWeekday(word string) bool {
	const names = " monday tuesday wednesday thursday friday saturday sunday" +
		" montag dienstag mittwoch donnerstag freitag samstag sonntag"
	return len(word) >= 2 && strings.Contains(names, " "+word)
}
