package record

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/internal/stats"
)

func recordInto(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	t.Setenv(Variable, folder)
	return folder
}

func onlyHost(t *testing.T, r *Reader) *Host {
	t.Helper()
	hosts, err := r.Hosts()
	require.NoError(t, err)
	require.Len(t, hosts, 1)
	return hosts[0]
}

func TestAReaderFollowsAHostToItsExit(t *testing.T) {
	reader := NewReader(recordInto(t))
	latency := []stats.Bucket{{Value: time.Microsecond, Count: 9}}
	recorder := Start(Source{
		Settings:    func() settings.Settings { return settings.Settings{Strategy: strategy.Init, HoldGIL: true} },
		Stats:       func() stats.Snapshot { return stats.Snapshot{Made: 4} },
		CallLatency: func() []stats.Bucket { return latency },
		Leaks:       func() []byte { return []byte("{\n\"handles\": 1}") },
	})
	host := onlyHost(t, reader)
	assert.Equal(t, About{PID: os.Getpid(), Strategy: strategy.Init, Settings: host.Settings}, host.About)
	assert.Equal(t, "hold", host.Settings[settings.GILKey])
	assert.Equal(t, "hold", host.Settings[settings.GILKey])
	assert.False(t, host.Finished)

	recorder.Finish()
	recorder.Finish()
	host = onlyHost(t, reader)
	assert.True(t, host.Finished)
	assert.EqualValues(t, 4, host.Last().Stats.Made)
	assert.Positive(t, host.Last().Resident)
	assert.Equal(t, latency, host.CallLatency)
	assert.JSONEq(t, `{"handles":1}`, string(host.Leaks))
}

func TestALineCutShortIsLeftUnread(t *testing.T) {
	folder := t.TempDir()
	text := `{"sample":{"stats":{"made":1}}}` + "\n" + `{"sample":{"sta`
	require.NoError(t, os.WriteFile(filepath.Join(folder, "host-1.jsonl"), []byte(text), 0o644))
	assert.EqualValues(t, 1, onlyHost(t, NewReader(folder)).Last().Stats.Made)
}

func TestTheLeakReportCanBeSpared(t *testing.T) {
	reader := NewReader(recordInto(t))
	t.Setenv(NoLeaksVariable, "1")
	Start(Source{Leaks: func() []byte { return []byte("{}") }}).Finish()
	assert.Nil(t, onlyHost(t, reader).Leaks)
}

func TestAHostThatCannotRecordGoesOn(t *testing.T) {
	for _, folder := range []string{"", filepath.Join(t.TempDir(), "missing")} {
		t.Setenv(Variable, folder)
		recorder := Start(Source{})
		assert.Nil(t, recorder)
		recorder.Finish()
	}
}

func TestALeakReportIsNotChargedToTheProgram(t *testing.T) {
	reader := NewReader(recordInto(t))
	var collections atomic.Int64
	recorder := Start(Source{
		Collections: collections.Load, Leaks: func() []byte { return []byte("{}") },
		JavaPauses: func(seen int64, visit func(time.Time, time.Duration)) int64 {
			for ; seen < collections.Load(); seen++ {
				visit(time.Now(), time.Millisecond)
			}
			return seen
		},
	})
	collections.Add(2)
	recorder.Aside(func() {
		collections.Add(5)
		time.Sleep(time.Millisecond)
	})
	recorder.Finish()
	host := onlyHost(t, reader)
	assert.EqualValues(t, 2, host.Last().Collections)
	assert.Len(t, host.Pauses, 2)
	assert.GreaterOrEqual(t, host.LeaksTook, time.Millisecond)
}
