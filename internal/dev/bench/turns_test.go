package bench

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
)

func TestProcessesWorkInTurnsOnOneCoreWhoeverEndsFirst(t *testing.T) {
	const program = `
import os, sys, timing
name, turns, status, log = sys.argv[1:]
for _ in range(int(turns)):
    timing.await_turn()
    with open(log, "a") as file:
        file.write(f"{name}{len(os.sched_getaffinity(0))} ")
os._exit(int(status))`
	log := filepath.Join(t.TempDir(), "log")
	python := func(name, turns, status string) func() child.Command {
		return func() child.Command {
			return child.Command{
				Args: []string{"python3", "-B", "-c", program, name, turns, status, log},
				Env:  []string{"PYTHONPATH=../../../" + pythonSources, "MEASURE_SECONDS=1"},
			}
		}
	}
	results, err := takeTurns([]func() child.Command{
		python("a", "3", "0"), python("b", "0", "4"), python("c", "1", "5"), python("d", "2", "0"),
	})
	require.NoError(t, err)
	for i, status := range []int{0, 4, 5, 0} {
		assert.Equal(t, status, results[i].Status, results[i].String())
	}
	order, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Equal(t, "a1 c1 d1 a1 d1 a1 ", string(order))
}
