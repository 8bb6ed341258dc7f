package units

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFiguresHaveThreeDigits(t *testing.T) {
	for want, got := range map[string]string{
		"0": Count(0), "2.5": Count(2.5), "99,999": Count(99_999), "100k": Count(100_000), "1.00M": Count(999_600),
		"512 MiB": Bytes(512 << 20), "1.50 GiB": Bytes(3 << 29), "-4 KiB": Bytes(-4096), "10.0 KiB": Bytes(10_239),
		"999 ns": Nanos(999), "1.23 µs": Nanos(1234), "90 s": Duration(90 * time.Second),
		"1 run": Plural(1, "run"), "1,000 runs": Plural(1000, "run"), "a, b and c": List([]string{"a", "b", "c"}),
	} {
		assert.Equal(t, want, got)
	}
}

func TestAShellReadsACommandBack(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", "$HOME", "lib/*", "a\nb", "`id`", `back\slash`, "é", "~", "ends\n"}
	printed, err := exec.Command("sh", "-c", `printf '%s\0' `+Command(words)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "\x00")+"\x00", string(printed))
}

func TestSizesNeedAUnit(t *testing.T) {
	for text, want := range map[string]int64{"512MiB": 512 << 20, "512m": 512 << 20, " 1.5 GiB": 3 << 29, "2G": 2 << 30, "1MB": 1e6, "7b": 7} {
		got, err := ParseSize(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "512", "1,5GiB", "-1m", "0m", "m", "lots", "9EiB"} {
		_, err := ParseSize(text)
		assert.ErrorContains(t, err, "512MiB", text)
	}
}

func TestTimesAndPercentages(t *testing.T) {
	d, err := ParseDuration("1.5 s")
	require.NoError(t, err)
	assert.Equal(t, 1500*time.Millisecond, d)
	share, err := ParsePercent("25%")
	require.NoError(t, err)
	assert.InDelta(t, 0.25, share, 1e-9)
	for _, text := range []string{"", "-1", "NaN", "inf", "soon"} {
		_, err = ParseDuration(text)
		assert.Error(t, err, text)
		_, err = ParsePercent(text)
		assert.Error(t, err, text)
	}
}

func TestRates(t *testing.T) {
	for text, want := range map[string]float64{"0": 0, "0MiB/s": 0, "2KiB/s": 2048, "60 KiB / min": 1024, "60k": 1024, "3600MB/h": 1e6} {
		got, err := ParseRate(text)
		assert.NoError(t, err, text)
		assert.InDelta(t, want, got, 1e-9, text)
	}
	for _, text := range []string{"", "10", "10/s", "-1MiB/s", "1MiB/week", "0/week", "fast"} {
		_, err := ParseRate(text)
		assert.Error(t, err, text)
	}
	assert.Equal(t, []string{"2 MiB/s", "60 KiB/min"}, []string{Rate(2 << 20), Rate(1 << 10)})
}
