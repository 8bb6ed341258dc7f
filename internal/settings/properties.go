package settings

import (
	"fmt"
	"strconv"
)

// Properties returns every setting under its property's name, so that Read would give the same again.
// A property whose absence is its meaning has the empty value.
func (s Settings) Properties() map[string]string {
	either := func(is bool, yes, no string) string {
		if is {
			return yes
		}
		return no
	}
	return map[string]string{
		CleanupKey:      string(s.Strategy),
		BatchKey:        strconv.Itoa(s.Batch),
		ActiveSleepKey:  fmt.Sprint(s.ActiveSleep.Milliseconds()),
		PassiveSleepKey: fmt.Sprint(s.PassiveSleep.Milliseconds()),
		GILKey:          either(s.HoldGIL, "hold", either(s.LazyGIL, "lazy", "drop")),
		OverflowKey:     either(s.Wrap, "wrap", "error"),
		CollectKey:      either(s.Collect, "auto", "never"),
		PauseKey:        fmt.Sprint(s.Pause.Milliseconds()),
		MemoryKey:       either(s.Memory > 0, strconv.FormatFloat(float64(s.Memory)/(1<<20), 'f', -1, 64)+"MiB", ""),
		CyclesKey:       either(s.AutoCycles, "auto", "manual"),
		LeaksKey:        strconv.FormatBool(s.Leaks),
		LeakSampleKey:   strconv.Itoa(s.LeakSample),
		StopWaitKey:     fmt.Sprint(s.StopWait.Milliseconds()),
		PythonKey:       s.Python,
	}
}

// Check says what is wrong with one property's value, whatever the environment overrides.
func Check(key, value string) error {
	_, err := read(FromMap(map[string]string{key: value}), "")
	return err
}
