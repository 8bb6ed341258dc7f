package cell

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/stats"
)

// These tests use the test binary as a host that records and misbehaves on demand. Real hosts are in tests/compare.
const actVariable = "CELL_TEST_ACT"

const dump = `Full thread dump OpenJDK
"main" #1 prio=5 nid=0x1 waiting on condition
JNI global refs: 5
=== gojpy dump ===
--- GIL ---
thread "gojpy" (tid 1) holds the GIL
%s
--- Python ---
File "app.py", line 3
--- Go ---
goroutine 1
=== end of gojpy dump ===
`

func TestMain(m *testing.M) {
	if name := os.Getenv(actVariable); name != "" {
		os.Exit(act(name))
	}
	os.Exit(m.Run())
}

func act(name string) (status int) {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGQUIT)
	fmt.Println("started") // before there is a host that could be seen to stand still
	var made atomic.Int64
	recorder := record.Start(record.Source{
		Python: func() string { return "3.14.2t" },
		Stats:  func() stats.Snapshot { return stats.Snapshot{Made: 7 + made.Load(), Backlog: 2, PeakBacklog: 5} },
		Leaks: func() []byte {
			return []byte(`{"handles":3,"types":[{"type":"Item","count":3}]}`)
		},
	})
	switch name {
	case "fail":
		status = 3
	case "die":
		return 134
	case "flood":
		for range 1000 {
			fmt.Println(strings.Repeat("x", 10_000))
		}
		fmt.Println("last words")
	case "deadlock":
		for range quit {
			fmt.Printf(dump, `thread "helper" (tid 2) waits for the GIL`)
		}
	case "pause":
		<-quit
		fmt.Printf(dump, `thread "PyObject-cleanup" (tid 3) waits for the GIL`)
	case "busy":
		for tick := time.Tick(time.Millisecond); ; {
			select {
			case <-tick:
				made.Add(1)
			case <-quit:
				fmt.Printf(dump, `thread "helper" (tid 2) waits for the GIL`)
			}
		}
	}
	recorder.Finish()
	return status
}

func spec(t *testing.T, act string, script ...string) Spec {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	s := Spec{Args: []string{self}, Env: []string{actVariable + "=" + act}, Log: filepath.Join(t.TempDir(), "log"), Timeout: time.Minute}
	if len(script) > 0 {
		s.Args = append([]string{"sh", "-c", script[0], self}, script[1:]...)
	}
	return s
}

func run(t *testing.T, s Spec) Result {
	t.Helper()
	result, err := Run(t.Context(), s)
	require.NoError(t, err)
	return result
}

func TestOutcomeFollowsTheEnding(t *testing.T) {
	for name, c := range map[string]struct {
		spec    Spec
		outcome results.Outcome
		reason  string
	}{
		"clean":         {spec(t, "end"), results.OK, ""},
		"status":        {spec(t, "fail"), results.Failed, "ended with status 3"},
		"no last words": {spec(t, "die"), results.Crash, "a host died, with status 134"},
		"signal":        {spec(t, "end", `"$0"; kill -KILL $$`), results.Crash, "killed by signal 9 (killed)"},
		"no host":       {spec(t, "end", "true"), results.Error, "no host started, and the command ended with status 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := run(t, c.spec)
			assert.Equal(t, c.outcome, result.Outcome)
			assert.Equal(t, c.reason, result.Reason)
		})
	}
}

func TestHostsOfOneRunAddUp(t *testing.T) {
	t.Parallel()
	result := run(t, spec(t, "end", `"$0"; "$0"`))
	assert.Equal(t, 2, result.Hosts)
	assert.Equal(t, "3.14.2t", result.Python)
	assert.Equal(t, stats.Snapshot{Made: 14, Backlog: 4, PeakBacklog: 5}, result.Stats)
	assert.Equal(t, []results.LeakType{{Type: "Item", Count: 6}}, result.Leaks.Types)
	assert.Equal(t, new(int64(10)), result.Left)
	assert.Positive(t, result.Timeline.Peak())
}

func TestAnUnrecordedRunHasNoHost(t *testing.T) {
	t.Parallel()
	s := spec(t, "end")
	s.Unrecorded = true
	result := run(t, s)
	assert.Equal(t, results.OK, result.Outcome)
	assert.Zero(t, result.Hosts)
}

func TestAFloodKeepsItsStartAndItsEnd(t *testing.T) {
	t.Parallel()
	s := spec(t, "flood")
	assert.Equal(t, results.OK, run(t, s).Outcome)
	log, err := os.ReadFile(s.Log)
	require.NoError(t, err)
	assert.Less(t, len(log), 2*logHalf+100)
	assert.True(t, strings.HasPrefix(string(log), "started\n") && strings.HasSuffix(string(log), "last words\n"))
	assert.True(t, strings.Contains(string(log), "gojpy compare left out 7903867 bytes"))
}

func TestAStandstillWithAWaiterIsADeadlock(t *testing.T) {
	t.Parallel()
	s := spec(t, "deadlock")
	s.Stall = 200 * time.Millisecond
	result := run(t, s)
	require.Equal(t, results.Deadlock, result.Outcome)
	assert.Equal(t, &results.Hang{
		GIL:    []string{`thread "main" (tid 1) holds the GIL`, `thread "helper" (tid 2) waits for the GIL`},
		Java:   "Full thread dump OpenJDK\n\"main\" #1 prio=5 nid=0x1 waiting on condition\nJNI global refs: 5",
		Python: `File "app.py", line 3`, Go: "goroutine 1",
	}, result.Hang)
	assert.Equal(t, "started", result.Output)
}

func TestAStandstillInWhichOnlyTheWorkerWaitsGoesOn(t *testing.T) {
	t.Parallel()
	s := spec(t, "pause")
	s.Stall = 200 * time.Millisecond
	assert.Equal(t, results.OK, run(t, s).Outcome)
}

func TestABusyHostRunsOutOfTime(t *testing.T) {
	t.Parallel()
	s := spec(t, "busy")
	s.Timeout = 3 * time.Second
	result := run(t, s)
	assert.Equal(t, results.Timeout, result.Outcome)
	assert.NotNil(t, result.Hang)
	assert.Nil(t, result.Left)
}

func TestTheCeilingEndsARun(t *testing.T) {
	t.Parallel()
	s := spec(t, "busy", `"$0" & wait`)
	s.Ceiling = 4 << 20
	result := run(t, s)
	assert.Equal(t, results.Leak, result.Outcome)
	assert.True(t, result.Stopped)
}

func TestCancellingEndsADaemonThatLeftTheGroup(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pid")
	ctx, cancel := context.WithCancel(t.Context())
	var pid int
	go func() {
		defer cancel()
		for ; pid == 0 && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			text, _ := os.ReadFile(file)
			pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		}
	}()
	_, err := Run(ctx, spec(t, "busy", `setsid sh -c 'echo $$ > "$0"; while :; do sleep 600; done' "$1" & exec "$0"`, file))
	require.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
}

func TestOnlyABacklogThatNobodyTouchesIsALeak(t *testing.T) {
	host := func(noticed, backlog func(second int64) int64) *record.Host {
		var h record.Host
		for second := range int64(4) {
			h.Samples = append(h.Samples, record.Sample{Time: time.Unix(second, 0), Stats: stats.Snapshot{Noticed: noticed(second), Backlog: backlog(second)}})
		}
		return &h
	}
	rising := func(second int64) int64 { return 10 * second }
	assert.True(t, stuck(host(rising, rising)))
	assert.False(t, stuck(host(rising, func(second int64) int64 { return second })), "it is being drained")
	lately := func(second int64) int64 { return second / 3 }
	assert.False(t, stuck(host(lately, lately)), "it has only just appeared")
}

func TestAnExcerptKeepsTheMessageAboveADeepStack(t *testing.T) {
	const frame = "\tat a.B.c(B.java:1)"
	assert.Equal(t, "[ERROR] no such plugin"+strings.Repeat("\n"+frame, 3)+"\nbye",
		excerpt("[\x1b[1;31mERROR\x1b[m] no such plugin\r\n"+strings.Repeat(frame+"\n", 100)+"\nbye\n"))
}
