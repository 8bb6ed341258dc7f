package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/gojpy/gojpy/internal/stats"
)

const small = `{
 "format": 1,
 "workloads": [{"name": "café"}],
 "cells": [{"workload": "café", "strategy": "init", "gil": "drop",
  "runs": [{"outcome": "ok", "elapsed_ns": 5, "peak_memory_bytes": 7}]}]
}
`

func readText(t *testing.T, text string) (*Results, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "results.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return Read(path)
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	want, err := readText(t, small)
	require.NoError(t, err)
	encoded, err := want.Encode()
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(small)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"by gojpy":         string(encoded),
		"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(small, "\n", "\r\n"),
		"UTF-16":           wide,
		"with a new field": strings.Replace(small, `"format": 1,`, `"format": 1, "later": [1],`, 1),
	} {
		got, err := readText(t, text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestABadFileGetsItsCauseNamed(t *testing.T) {
	edit := func(old, changed string) string { return strings.Replace(small, old, changed, 1) }
	for cause, text := range map[string]string{
		"is empty":                             " \n",
		"is damaged: line 4: unexpected end":   small[:70],
		"the whole file cannot be a JSON":      "[]",
		`it has no valid "format"`:             `{"name": "something else"}`,
		"has format 2, but this gojpy reads":   `{"format": 2, "cells": "of another type"}`,
		"it has no cells":                      `{"format": 1}`,
		`cell 1: unknown strategy "eager"`:     edit("init", "eager"),
		`unknown outcome "fine"`:               edit(`"ok"`, `"fine"`),
		`the workload "café" is not listed`:    edit("café", "tea"),
		`the workload "café" is listed twice`:  edit(`{"name": "café"}`, `{"name": "café"}, {"name": "café"}`),
		"a run has a negative figure":          edit("7", "-7"),
		"a run has no peak_memory_bytes":       edit(`, "peak_memory_bytes": 7`, ""),
		"line 5: cells.runs.elapsed_ns cannot": edit("5", `"5"`),
	} {
		_, err := readText(t, text)
		assert.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, "results.json")
	}
}

func TestSpreadMergesHistograms(t *testing.T) {
	assert.Nil(t, NewSpread(nil))
	spread := NewSpread([]stats.Bucket{{Value: 100, Count: 500}, {Value: time.Second, Count: 2}, {Value: 100, Count: 480}, {Value: 900, Count: 18}})
	assert.Equal(t, []time.Duration{100, 100, 900}, []time.Duration{spread.P50, spread.P90, spread.P99})
	assert.InEpsilon(t, time.Second, spread.P999, 0.001)
	assert.EqualValues(t, 1000, spread.Count)
}
