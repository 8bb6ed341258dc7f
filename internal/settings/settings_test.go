package settings_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
)

// read reads properties given as key=value, under an override.
func read(t *testing.T, override string, properties ...string) (settings.Settings, error) {
	t.Setenv(settings.OverrideVariable, override)
	options := make([]string, len(properties))
	for i, property := range properties {
		options[i] = "-D" + property
	}
	return settings.Read(settings.FromOptions(options))
}

func TestDefaults(t *testing.T) {
	s, err := read(t, "")
	require.NoError(t, err)
	assert.Equal(t, settings.Settings{
		Strategy: strategy.Adaptive, Batch: 4096, PassiveSleep: time.Second, Collect: true, AutoCycles: true, StopWait: 10 * time.Second,
		Pause: 50 * time.Millisecond,
	}, s)
}

func TestValuesIgnoreCaseAndSurroundingSpace(t *testing.T) {
	s, err := read(t, "", "PyObject.cleanup= Thread , INIT", "PyObject.batch_close_size= 7 ", "PyObject.active_sleep_millis=2",
		"PyObject.passive_sleep_millis=0", "gojpy.gil=HOLD", "gojpy.collect=Never ", "gojpy.cycles=\tmanual", "gojpy.leaks=TRUE",
		"gojpy.leaks.sample=5", "gojpy.stop_wait_millis=30", "gojpy.python= /My Env/a=b ", "gojpy.pause_millis=9", "gojpy.memory= 1.5 GiB ")
	require.NoError(t, err)
	assert.Equal(t, settings.Settings{
		Strategy: strategy.InitThread, Batch: 7, ActiveSleep: 2 * time.Millisecond, HoldGIL: true, Leaks: true, LeakSample: 5,
		StopWait: 30 * time.Millisecond, Python: "/My Env/a=b", Pause: 9 * time.Millisecond, Memory: 3 << 29,
	}, s)
}

func TestChoosingTheStrategy(t *testing.T) {
	for properties, want := range map[string]strategy.Name{
		"PyObject.cleanup=deferred":                                        strategy.Deferred,
		"PyObject.cleanup=init PyObject.cleanup=manual":                    strategy.Manual,
		"PyObject.cleanup_on_init=true":                                    strategy.InitThread,
		"PyObject.cleanup_on_init=false":                                   strategy.Thread,
		"PyObject.cleanup_on_thread=true":                                  strategy.Thread,
		"PyObject.cleanup_on_thread=false":                                 strategy.Manual,
		"PyObject.cleanup_on_init=true PyObject.cleanup_on_thread=false":   strategy.Init,
		"PyObject.cleanup=manual PyObject.cleanup_on_thread=false":         strategy.Manual,
		"PyObject.cleanup=init,thread PyObject.cleanup_on_init=True":       strategy.InitThread,
		"PyObject.cleanup_on_initial=true PyObject.cleanups=true gojpy=no": strategy.Adaptive,
	} {
		s, err := read(t, "", strings.Fields(properties)...)
		require.NoError(t, err, properties)
		assert.Equal(t, want, s.Strategy, properties)
	}
}

func TestABadValueIsNamedWithTheValidOnes(t *testing.T) {
	for property, want := range map[string]string{
		"PyObject.cleanup=eager":             `PyObject.cleanup="eager": unknown cleanup strategy (choose from init, thread, manual, deferred, adaptive`,
		"PyObject.cleanup":                   `PyObject.cleanup="": unknown`,
		"PyObject.cleanup=manual,thread":     "or combine init,thread",
		"PyObject.cleanup_on_init=yes":       `PyObject.cleanup_on_init="yes": unknown value (choose from false, true)`,
		"gojpy.gil=keep":                     "drop, hold",
		"gojpy.collect=always":               "auto, never",
		"gojpy.cycles=never":                 "auto, manual",
		"PyObject.batch_close_size=0":        "a whole number from 1 to",
		"PyObject.active_sleep_millis=-1":    "a whole number from 0 to",
		"PyObject.passive_sleep_millis=1.5":  `PyObject.passive_sleep_millis="1.5"`,
		"gojpy.stop_wait_millis=99999999999": "to 2147483647",
	} {
		_, err := read(t, "", property)
		assert.ErrorContains(t, err, want)
	}
}

func TestAStrategyAtOddsWithASwitchNamesBoth(t *testing.T) {
	_, err := read(t, "", "PyObject.cleanup=adaptive", "PyObject.cleanup_on_thread=false")
	assert.ErrorContains(t, err, "PyObject.cleanup=adaptive is at odds with")
	assert.ErrorContains(t, err, "PyObject.cleanup_on_thread=false, which select manual")
}

func TestTheOverrideBeatsPropertiesAndListsThem(t *testing.T) {
	s, err := read(t, "PyObject.cleanup=deferred\r\n\n gojpy.gil = hold\ngojpy.collect=never",
		"PyObject.cleanup=nonsense", "PyObject.cleanup_on_init=true", "gojpy.gil=HOLD", "gojpy.cycles=manual")
	require.NoError(t, err)
	assert.Equal(t, strategy.Deferred, s.Strategy)
	assert.True(t, s.HoldGIL)
	assert.False(t, s.Collect)
	assert.False(t, s.AutoCycles)
	assert.ElementsMatch(t, []string{"PyObject.cleanup=nonsense", "PyObject.cleanup_on_init=true"}, s.Overridden)
}

func FuzzRead(f *testing.F) {
	f.Add("-DPyObject.cleanup=init,thread\n-DPyObject.cleanup_on_init=true", "")
	f.Add("-DPyObject.batch_close_size=1\n-Dgojpy.stop_wait_millis=2147483647", "PyObject.cleanup=manual\ngojpy.gil=hold")
	f.Add("-DPyObject.cleanup_on_thread= FALSE\n-Dgojpy.leaks.sample=-1", "gojpy.collect")
	f.Fuzz(func(t *testing.T, options, override string) {
		t.Setenv(settings.OverrideVariable, strings.ReplaceAll(override, "\x00", ""))
		s, err := settings.Read(settings.FromOptions(strings.Split(options, "\n")))
		if err != nil {
			require.Regexp(t, `^(PyObject|gojpy)\.[a-z_.]+=`, err.Error(), "an error starts with the property")
			return
		}
		require.True(t, s.Strategy == strategy.InitThread || slices.Contains(strategy.Plain(), s.Strategy), "strategy %q", s.Strategy)
		require.Positive(t, s.Batch)
		require.GreaterOrEqual(t, min(s.ActiveSleep, s.PassiveSleep, s.StopWait, time.Duration(s.LeakSample)), time.Duration(0))
	})
}

func TestMemoryNeedsASizeWithItsUnit(t *testing.T) {
	for text, want := range map[string]int64{"512m": 512 << 20, "2G": 2 << 30, "2GB": 2e9, "512": 0, "1,5g": 0, "1m": 0, "nang": 0, "": 0} {
		s, err := read(t, "", "gojpy.memory="+text)
		if want == 0 {
			assert.ErrorContains(t, err, "such as 512MiB", text)
		} else if assert.NoError(t, err) {
			assert.Equal(t, want, s.Memory, text)
		}
	}
}
