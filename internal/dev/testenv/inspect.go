package testenv

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/platform"
)

// Leaking is Python for InspectLeaking. It keeps more wrappers at each step, for which it waits until a file appears.
const Leaking = `
import jpy, os, time
KEPT = []
for step in range(2):
    KEPT += [jpy.array("byte", 1 << 20) for _ in range(3)]
    print("step", step, flush=True)
    while not os.path.exists(os.environ["STEPS"] + str(step)): time.sleep(0.01)
print("carried on with", len(KEPT), flush=True)
`

// AwaitInspectable waits for the threads that let gojpy inspect in, which begin some time after they are started.
func AwaitInspectable(t *testing.T, pid int) {
	t.Helper()
	Await(t, "the process can be inspected", func() bool {
		peer, _ := platform.FindPeer(pid)
		_, err := os.Stat(filepath.Join(peer.Temp, ".java_pid"+strconv.Itoa(peer.InnerPID)))
		return slices.Contains(peer.Threads, abi.NoticerName) && (err == nil || slices.Contains(peer.Threads, "Signal Dispatch"))
	})
}

// InspectLeaking runs a program that executes Leaking in __main__, and checks that gojpy inspect names the root and disturbs nothing.
func InspectLeaking(t *testing.T, program Command) {
	t.Helper()
	steps := filepath.Join(t.TempDir(), "step")
	program.Env = append(program.Env, "STEPS="+steps)
	running := Start(t, program)
	for step, finding := range []string{"3 × byte[], 3.0 MiB", "6 × byte[], 6.0 MiB, still growing"} {
		require.True(t, running.Await("step "+strconv.Itoa(step)))
		AwaitInspectable(t, running.PID())
		report := MustRun(t, Gojpy(t, "inspect", strconv.Itoa(running.PID()), "--leaks"))
		assert.Contains(t, report.Stdout, finding+"\n    global __main__.KEPT[…] ⇒ byte[]\n")
		assert.Contains(t, report.Stderr, "pauses while its heaps are walked")
		WriteFile(t, steps+strconv.Itoa(step), "")
	}
	result := running.Wait()
	assert.True(t, result.OK(), "%s", result)
	assert.Equal(t, "step 0\nstep 1\ncarried on with 6\n", result.Output())
}
