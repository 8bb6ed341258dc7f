package units

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// ParsePath refuses what an unset shell variable gives, which would switch a check off unnoticed.
func ParsePath(text string) (string, error) {
	if text == "" {
		return "", errors.New("need a path")
	}
	return text, nil
}

// ParseWhole reads a whole number within bounds.
func ParseWhole(text string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("need a whole number from %d to %d", least, most)
	}
	return n, nil
}

// ParseDuration reads a time such as 30s.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || d <= 0 {
		return 0, errors.New("need a time above zero with its unit, such as 500ms, 30s or 2m")
	}
	return d, nil
}

// ParseSize reads a size such as 512MiB.
func ParseSize(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.TrimRight(text, "kmgt") != text {
		text += "ib" // as in -Xmx512m
	}
	n, err := humanize.ParseBytes(text)
	// A comma may be a decimal one, and a bare number may mean bytes or mebibytes.
	if err != nil || n == 0 || n > math.MaxInt64 || !strings.HasSuffix(text, "b") || strings.Contains(text, ",") {
		return 0, errors.New("need a size above zero with its unit, such as 512MiB, 1.5GiB or 2g")
	}
	return int64(n), nil
}

// ParseRate reads a size and a time, such as 10MiB/min, and returns bytes a second. A size alone is for a minute.
func ParseRate(text string) (float64, error) {
	size, per, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(text, " ", "")), "/")
	seconds, known := map[string]float64{"s": 1, "": 60, "m": 60, "min": 60, "h": 3600}[per]
	if zero, err := humanize.ParseBytes(size); err == nil && zero == 0 && known {
		return 0, nil
	}
	n, err := ParseSize(size)
	if err != nil || !known {
		return 0, errors.New("need 0, or a size with its unit for each s, min or h, such as 10MiB/min")
	}
	return float64(n) / seconds, nil
}

// ParsePercent reads a percentage, and returns it as a share.
func ParsePercent(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, "%")), 64)
	if err != nil || math.IsNaN(n) || n < 0 || math.IsInf(n, 0) {
		return 0, errors.New("need a percentage that is not negative, such as 10")
	}
	return n / 100, nil
}
