// Package units writes figures and lists for people, and reads the figures that they type.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count writes a number in full below 100,000, and to three digits above.
func Count(n float64) string {
	if math.Abs(n) < 100_000 {
		if n != math.Trunc(n) && math.Abs(n) < 10 {
			return strconv.FormatFloat(n, 'f', 1, 64)
		}
		return humanize.Comma(int64(math.Round(n)))
	}
	return scaled(n/1000, 1000, "k", "M", "G")
}

// Bytes writes a size to three digits, in binary units.
func Bytes(n float64) string { return scaled(n, 1024, " B", " KiB", " MiB", " GiB", " TiB") }

// Rate writes bytes a second, or else as many a minute if they are few.
func Rate(n float64) string {
	if n > 0 && n < 1<<20 {
		return Bytes(60*n) + "/min"
	}
	return Bytes(n) + "/s"
}

// Nanos writes a duration to three digits.
func Nanos(n float64) string {
	if n == 0 {
		return "0"
	}
	return scaled(n, 1000, " ns", " µs", " ms", " s")
}

// Percent writes a share, with a decimal below 10%.
func Percent(share float64) string {
	if share > 0 && share < 0.0995 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Duration writes a duration to three digits.
func Duration(d time.Duration) string { return Nanos(float64(d)) }

func scaled(n, step float64, units ...string) string {
	unit := 0
	for math.Abs(n) >= step-0.5 && unit < len(units)-1 {
		n /= step
		unit++
	}
	decimals := 0
	switch size := math.Abs(n); {
	case n == math.Trunc(n):
	case size < 9.995:
		decimals = 2
	case size < 99.95:
		decimals = 1
	}
	return strconv.FormatFloat(n, 'f', decimals, 64) + units[unit]
}

// Plural writes a count with its noun.
func Plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(humanize.Comma(int64(n)), " ", noun)
}

// List writes "a, b and c".
func List(items []string) string { return english.WordSeries(items, "and") }

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command writes words so that a POSIX shell reads the same words back.
func Command(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
