// Package settings reads and checks the properties that steer the bridge.
package settings

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
)

// Names of the properties.
const (
	CleanupKey      = "PyObject.cleanup"
	OnInitKey       = "PyObject.cleanup_on_init"
	OnThreadKey     = "PyObject.cleanup_on_thread"
	BatchKey        = "PyObject.batch_close_size"
	ActiveSleepKey  = "PyObject.active_sleep_millis"
	PassiveSleepKey = "PyObject.passive_sleep_millis"
	GILKey          = "gojpy.gil"
	OverflowKey     = "gojpy.overflow"
	CollectKey      = "gojpy.collect"
	PauseKey        = "gojpy.pause_millis"
	MemoryKey       = "gojpy.memory"
	CyclesKey       = "gojpy.cycles"
	LeaksKey        = "gojpy.leaks"
	LeakSampleKey   = "gojpy.leaks.sample"
	StopWaitKey     = "gojpy.stop_wait_millis"
	PythonKey       = "gojpy.python"
)

// OverrideVariable names the environment variable whose settings beat all properties.
// It holds one key=value pair per line.
const OverrideVariable = "GOJPY_OVERRIDE"

// Settings is the checked form of the properties.
type Settings struct {
	Strategy     strategy.Name
	Batch        int
	ActiveSleep  time.Duration
	PassiveSleep time.Duration
	HoldGIL      bool          // keep the GIL during calls into Java
	LazyGIL      bool          // keep it during those that are brief
	Wrap         bool          // narrow an int that does not fit
	Collect      bool          // adaptive may force collections
	Pause        time.Duration // the longest pause that it may force, but to keep the limit
	Memory       int64         // that limit, or 0 for the container's
	AutoCycles   bool          // adaptive may run cycle passes
	Leaks        bool          // print a leak report at exit
	LeakSample   int           // record where every nth handle was made; 0 is off
	StopWait     time.Duration // how long stopping waits for calls in flight
	Python       string        // an executable or environment folder, or empty

	// Overridden lists, as key=value, the program's own properties that OverrideVariable displaced.
	Overridden []string
}

// Default returns the settings of a process that sets nothing.
func Default() Settings {
	return Settings{
		Strategy: strategy.Adaptive, Batch: 4096, PassiveSleep: time.Second,
		Collect: true, Pause: 50 * time.Millisecond, AutoCycles: true, StopWait: 10 * time.Second,
	}
}

// Tuning returns the part that strategies obey.
func (s Settings) Tuning() strategy.Tuning {
	return strategy.Tuning{Batch: s.Batch, ActiveSleep: s.ActiveSleep, PassiveSleep: s.PassiveSleep, Collect: s.Collect}
}

// Lookup returns a property's value and whether it is set.
type Lookup func(key string) (string, bool)

// FromOptions looks properties up in JVM options. As in the JVM, the last -D of a key wins.
func FromOptions(options []string) Lookup {
	return func(key string) (string, bool) {
		for _, option := range slices.Backward(options) {
			if name, value, _ := strings.Cut(option, "="); name == "-D"+key {
				return value, true
			}
		}
		return "", false
	}
}

// FromMap looks properties up in a map.
func FromMap(properties map[string]string) Lookup {
	return func(key string) (string, bool) {
		value, isSet := properties[key]
		return value, isSet
	}
}

// Read checks the properties, with those in OverrideVariable laid over them.
func Read(lookup Lookup) (Settings, error) { return read(lookup, os.Getenv(OverrideVariable)) }

func read(lookup Lookup, override string) (Settings, error) {
	s := Default()
	r := reader{lookup: overlay(lookup, overrides(override), &s.Overridden)}
	s.Strategy = r.strategy()
	s.Batch = r.number(BatchKey, 1, s.Batch)
	s.ActiveSleep = r.millis(ActiveSleepKey, s.ActiveSleep)
	s.PassiveSleep = r.millis(PassiveSleepKey, s.PassiveSleep)
	gil := r.choice(GILKey, "drop", "hold", "lazy")
	s.HoldGIL, s.LazyGIL = gil == "hold", gil == "lazy"
	s.Wrap = r.choice(OverflowKey, "error", "wrap") == "wrap"
	s.Collect = r.choice(CollectKey, "auto", "never") == "auto"
	s.Pause = r.millis(PauseKey, s.Pause)
	s.Memory = r.size(MemoryKey)
	s.AutoCycles = r.choice(CyclesKey, "auto", "manual") == "auto"
	s.Leaks = r.choice(LeaksKey, "false", "true") == "true"
	s.LeakSample = r.number(LeakSampleKey, 0, 0)
	s.StopWait = r.millis(StopWaitKey, s.StopWait)
	python, _ := r.lookup(PythonKey)
	s.Python = strings.TrimSpace(python)
	return s, r.err
}

func normal(value string) string { return strings.ToLower(strings.TrimSpace(value)) }

func overrides(text string) map[string]string {
	forced := map[string]string{}
	for line := range strings.Lines(text) {
		if key, value, ok := strings.Cut(line, "="); ok {
			forced[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return forced
}

func overlay(lookup Lookup, forced map[string]string, displaced *[]string) Lookup {
	return func(key string) (string, bool) {
		own, isSet := lookup(key)
		value, isForced := forced[key]
		_, strategyForced := forced[CleanupKey]
		silenced := strategyForced && (key == OnInitKey || key == OnThreadKey)
		if !isForced && !silenced {
			return own, isSet
		}
		if isSet && (silenced || normal(own) != normal(value)) {
			*displaced = append(*displaced, key+"="+own)
		}
		return value, !silenced
	}
}

// reader keeps the first error, so that Read can go straight through.
type reader struct {
	lookup Lookup
	err    error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// choice returns the property's value, or the first valid one if it is not set.
func (r *reader) choice(key string, valid ...string) string {
	value, _ := r.optionalChoice(key, valid...)
	return value
}

func (r *reader) optionalChoice(key string, valid ...string) (value string, isSet bool) {
	text, isSet := r.lookup(key)
	if !isSet {
		return valid[0], false
	}
	if !slices.Contains(valid, normal(text)) {
		r.fail(fmt.Errorf("%s=%q: unknown value (choose from %s)", key, text, strings.Join(valid, ", ")))
	}
	return normal(text), true
}

func (r *reader) number(key string, least, fallback int) int {
	text, isSet := r.lookup(key)
	if !isSet {
		return fallback
	}
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || int(n) < least {
		r.fail(fmt.Errorf("%s=%q: need a whole number from %d to 2147483647", key, text, least))
	}
	return int(n)
}

func (r *reader) millis(key string, fallback time.Duration) time.Duration {
	return time.Duration(r.number(key, 0, int(fallback.Milliseconds()))) * time.Millisecond
}

// size reads one as -Xmx does, or with a unit such as MiB or GB.
func (r *reader) size(key string) int64 {
	text, isSet := r.lookup(key)
	if !isSet {
		return 0
	}
	digits := strings.TrimRight(normal(text), "mgtib ")
	unit := map[string]float64{
		"m": 1 << 20, "mib": 1 << 20, "mb": 1e6, "g": 1 << 30, "gib": 1 << 30, "gb": 1e9, "t": 1 << 40, "tib": 1 << 40, "tb": 1e12,
	}[strings.TrimSpace(normal(text)[len(digits):])]
	n, err := strconv.ParseFloat(digits, 64)
	if inRange := n*unit >= 64<<20 && n*unit < 1<<60; err != nil || !inRange {
		r.fail(fmt.Errorf("%s=%q: need a size from 64MiB with its unit, such as 512MiB, 1.5GiB or 2g", key, text))
	}
	return int64(n * unit)
}

func (r *reader) strategy() strategy.Name {
	onInit, initSet := r.optionalChoice(OnInitKey, "false", "true")
	onThread, threadSet := r.optionalChoice(OnThreadKey, "true", "false")
	switched := map[string]strategy.Name{
		"true true": strategy.InitThread, "true false": strategy.Init, "false true": strategy.Thread, "false false": strategy.Manual,
	}[onInit+" "+onThread]

	text, isSet := r.lookup(CleanupKey)
	if !isSet {
		if initSet || threadSet {
			return switched
		}
		return Default().Strategy
	}
	named, err := strategy.Parse(text)
	if err != nil {
		r.fail(fmt.Errorf("%s=%q: %w", CleanupKey, text, err))
	} else if (initSet || threadSet) && named != switched {
		r.fail(fmt.Errorf("%s=%s is at odds with %s=%s and %s=%s, which select %s (set one or the other)",
			CleanupKey, named, OnInitKey, onInit, OnThreadKey, onThread, switched))
	}
	return named
}
