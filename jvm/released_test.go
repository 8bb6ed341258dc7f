package jvm_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/jvm"
)

func TestADurationStaysALongWhereASignatureTakesOne(t *testing.T) {
	start(t)
	type job struct{ Waits []time.Duration }
	sent := job{[]time.Duration{time.Second}}
	assert.Equal(t, "Long 1000000000", show(t, time.Second))
	assert.Equal(t, "LinkedHashMap {waits=[1000000000]}", show(t, sent))
	assert.Equal(t, "Long 1", show(t, convert(t, time.Nanosecond, "java.lang.Comparable")))
	assert.Equal(t, "Duration PT1S", show(t, convert(t, time.Second, "java.time.temporal.TemporalAmount")))

	assert.Equal(t, "LinkedHashMap {waits=[PT1S]}", must(jvm.Call[string](things, "show", sent)))
	items := convert(t, slices.Values(sent.Waits), "java.util.Iterator")
	assert.Equal(t, "Duration PT1S", show(t, must(jvm.Call[*jvm.Object](items, "next"))))
}
