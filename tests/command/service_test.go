package command_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestJavaServiceLevelsOffWhileLimitsFire(t *testing.T) {
	t.Parallel()
	const rounds, clients, slack = 5, 16, 8 // Go and the JIT compiler start a few threads as they see fit
	classes := testenv.CompileFiles(t, "",
		testenv.Path(t, "examples/java-service/ScoringService.java"), testenv.Path(t, "tests/command/testdata/ServiceLoad.java"))
	result := gojpy(t, []string{"PYTHONDONTWRITEBYTECODE=1"}, "java", "-Dsun.net.httpserver.nodelay=true", "-cp", classes,
		"ServiceLoad", testenv.Path(t, "examples/java-service"), fmt.Sprint(rounds), fmt.Sprint(clients), "10")
	lines := strings.Split(strings.TrimSpace(succeeded(t, result)), "\n")
	require.Len(t, lines, rounds+3)
	assert.Regexp(t, `^200 Score\[risk=0\.00\d+, largeItems=\[piano\]\]$`, lines[0])
	assert.Equal(t, "400 not item,price,count: tea", lines[1])
	var scores, timeouts, memory int
	threads := make([]int, rounds)
	for round := range threads {
		_, err := fmt.Sscanf(lines[2+round], "scores %d timeouts %d threads %d kB %d", &scores, &timeouts, &threads[round], &memory)
		require.NoError(t, err)
	}
	assert.Positive(t, scores)
	assert.GreaterOrEqual(t, timeouts, rounds*clients)
	assert.LessOrEqual(t, threads[rounds-1], threads[0]+slack, threads)
	assert.Equal(t, "handles left 0", lines[rounds+2])
	assert.Empty(t, result.Stderr)
}
