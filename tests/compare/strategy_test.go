package compare_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// compareWith runs the comparison of a program that hands over to the command.
func compareWith(t *testing.T, program string, args ...string) comparison {
	t.Helper()
	out := t.TempDir()
	c := command(t, out, args...)
	c.Args[0] = testenv.Build(t, program)
	return finished(t, 0, out, testenv.Run(t, c))
}

func TestTheExampleStrategyIsARow(t *testing.T) {
	t.Parallel()
	c := compareWith(t, "./examples/own-strategy", "--quick", "--workloads=idle=5000")
	assert.Equal(t, results.OK, c.run(t, "batched/drop").Outcome)
	assert.Positive(t, c.run(t, "batched/drop").Stats.Released)
	assert.Regexp(t, "\nbatched/drop +ok ", compare(t, 0, "--from", filepath.Join(c.out, "results.json")).steady(), "the ordinary command reads the file")
}

func TestAStrategyThatMisbehavesIsAnOutcome(t *testing.T) {
	t.Parallel()
	c := compareWith(t, "./tests/compare/testdata/unruly", "--quick", "--stall=1s", "--workloads=churn", "--strategies=idles,panics,worker-panics,blocks")
	assert.Equal(t, map[string]results.Outcome{
		"churn idles/drop": results.Leak, "churn panics/drop": results.Crash, "churn worker-panics/drop": results.Crash, "churn blocks/drop": results.Deadlock,
	}, c.outcomes())
	for _, text := range []string{"the cleanup strategy panics panicked: out of ideas", "unruly/main.go:", "blocks, whose Leaving did not return", "not released under idles"} {
		assert.Contains(t, c.Stdout, text)
	}

	c = compareWith(t, "./tests/compare/testdata/unruly", "--quick", "--stall=1s", "--workloads=restart=1", "--strategies=worker-blocks")
	assert.Contains(t, c.Stdout, "worker-blocks, whose Work did not return")
}
