package compare_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

func TestATimedRunCountsWhatIsLeftButWalksNoLargeHeap(t *testing.T) {
	t.Parallel()
	for heap, fill := range map[string]string{
		"java":   `KEPT.add(LinkedList(Collections.nCopies(1_500_000, "x")))`,
		"python": `ROWS = [str(i) for i in range(1_000_000)]`,
	} {
		folder := t.TempDir()
		command := testenv.Gojpy(t, "python", "-c", `
import jpy
from java.util import Collections, LinkedList
KEPT = LinkedList()
KEPT.add(jpy.convert(set(), "org.jpy.PyObject"))
`+fill)
		command.Env = []string{record.Variable + "=" + folder}
		testenv.MustRun(t, command)
		hosts, err := record.NewReader(folder).Hosts()
		require.NoError(t, err)
		var left results.Leaks
		require.NoError(t, json.Unmarshal(hosts[0].Leaks, &left))
		assert.Equal(t, []results.LeakType{{Type: "set", Count: 1}}, left.Types, heap)
		assert.Equal(t, []int64{1, 1}, []int64{left.Handles, *left.Wrappers}, heap)
		assert.Equal(t, []string{leaks.TooLarge}, left.Unseen, heap)
		assert.Empty(t, left.Roots, heap)
	}
}

func TestADroppedInstanceOfASubclassLeaksOnlyWhereNothingFreesIt(t *testing.T) {
	t.Parallel()
	c := compare(t, 0, "--quick", "--strategies=adaptive,thread", "--gil=drop", "--", "python", "-c", `
from java.util import TimerTask
class Task(TimerTask):
    def run(self): pass
Task().run()`)
	assert.Equal(t, map[string]results.Outcome{"application adaptive/drop": results.OK, "application thread/drop": results.Leak}, c.outcomes(), c.Result)
}
