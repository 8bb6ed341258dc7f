package settings

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPropertiesGiveBackEverySetting(t *testing.T) {
	odd := map[string]string{
		CleanupKey: "init,thread", BatchKey: "7", ActiveSleepKey: "1", PassiveSleepKey: "2", GILKey: "hold", OverflowKey: "wrap",
		CollectKey: "never", PauseKey: "3", MemoryKey: "100.5MiB", CyclesKey: "manual", LeaksKey: "true", LeakSampleKey: "4",
		StopWaitKey: "5", PythonKey: "/a/python",
	}
	s, err := read(FromMap(odd), "")
	require.NoError(t, err)
	assert.Equal(t, odd, s.Properties())

	assert.Equal(t, "lazy", Settings{LazyGIL: true}.Properties()[GILKey])

	usual := Default().Properties()
	s, err = read(func(key string) (string, bool) {
		if key != OnInitKey && key != OnThreadKey { // which are another way to name the strategy
			assert.Contains(t, usual, key)
		}
		return usual[key], usual[key] != ""
	}, "")
	require.NoError(t, err)
	assert.Equal(t, Default(), s)
}
