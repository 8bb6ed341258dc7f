package conformance

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func TestGojpyAgreesWithJpy(t *testing.T) {
	pair, err := NewPair(testenv.Binary(t), t.TempDir())
	require.NoError(t, err)
	for name, compare := range map[string]func() (Finding, error){
		"Java surface":   pair.JavaSurface,
		"Python surface": pair.PythonSurface,
		"overloads":      func() (Finding, error) { return pair.Overloads(1) },
		"JUnit":          func() (Finding, error) { return pair.JUnit("PyObjectTest", "ConversionTest", "ProxyTest") },
		"pytest":         func() (Finding, error) { return pair.Pytest("test_conversion.py", "test_overloads.py") },
	} {
		t.Run(name, func(t *testing.T) {
			finding, err := compare()
			require.NoError(t, err)
			assert.Empty(t, finding.Faults[:min(len(finding.Faults), shownFaults)], finding.Summary)
		})
	}
}

func TestTheListedDifferencesAreThoseThatHaveTests(t *testing.T) {
	listed, err := listedDifferences(testenv.Path(t))
	require.NoError(t, err)
	files, err := toolchain.Sources(testenv.Path(t, "tests", "conformance"), ".java", ".py")
	require.NoError(t, err)
	mark := regexp.MustCompile(`(?i)differs\((?:value = )?"([^"]+)"`)
	var tested []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range mark.FindAllSubmatch(source, -1) {
			tested = append(tested, string(match[1]))
		}
	}
	slices.Sort(tested)
	assert.NotEmpty(t, listed)
	assert.ElementsMatch(t, listed, slices.Compact(tested))
}

func TestOnlyListedDifferencesAreAccepted(t *testing.T) {
	for _, c := range []struct{ ours, theirs, fault string }{
		{"t\t\tpassed\t", "t\t\tpassed\t", ""},
		{"t\t\tskipped\t", "t\t\tskipped\t", ""},
		{"t\tknown\tpassed\t", "t\tknown\tfailed\twhy", ""},
		{"t\tknown\tpassed\t", "t\tknown\tskipped\t", ""},
		{"t\t\tfailed\twhy", "t\t\tfailed\twhy", "t failed on gojpy: why"},
		{"t\tknown\tskipped\t", "t\tknown\tfailed\t", "t skipped on gojpy"},
		{"t\t\tpassed\t", "t\t\tfailed\twhy", "t failed on jpy: why"},
		{"t\t\tpassed\t", "t\t\tskipped\t", "t skipped on jpy"},
		{"t\tother\tpassed\t", "t\tother\tfailed\t", "not listed"},
		{"t\tknown\tpassed\t", "t\tknown\tpassed\t", "passes on jpy too"},
		{"", "t\t\tpassed\t", "one side only"},
		{"t\t\tpassed\t", "", "one side only"},
	} {
		faults := judge(parseOutcomes(c.ours), parseOutcomes(c.theirs), []string{"known"}).Faults
		if c.fault == "" {
			assert.Empty(t, faults, "%+v", c)
		} else if assert.Len(t, faults, 1, "%+v", c) {
			assert.Contains(t, faults[0], c.fault)
		}
	}
}

func TestAdditionsAreNoFaultButOmissionsAre(t *testing.T) {
	assert.Equal(t, []string{"missing: b"}, missing([]string{"a", "c"}, []string{"a", "b"}).Faults)
}

func TestCallsMustEndAlikeAndAllBeMade(t *testing.T) {
	theirs := []string{"f(1)\tint", "f(2)\tint"}
	assert.Empty(t, unequalCalls(theirs, theirs).Faults)
	assert.Equal(t, []string{"f(2)\n  jpy:   int\n  gojpy: long"}, unequalCalls([]string{theirs[0], "f(2)\tlong"}, theirs).Faults)
	wider := []string{"f([])\t'List'\tmore-values"}
	assert.Empty(t, unequalCalls(wider, []string{"f([])\t'raises ValueError'\t"}).Faults)
	assert.Len(t, unequalCalls(wider, []string{"f([])\t'int[]'\t"}).Faults, 1, "a call that works on jpy keeps its overload")
	assert.Len(t, unequalCalls([]string{"f(1)\t'List'\t"}, []string{"f(1)\t'raises ValueError'\t"}).Faults, 1)
	assert.Equal(t, []string{"gojpy made 1 calls and jpy 2"}, unequalCalls(theirs[:1], theirs).Faults)
}
