package tasks

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, tree))
	return dir
}

func TestASuiteFailsInWaysThatItsReportCannotShow(t *testing.T) {
	const (
		passing = `<testsuite><testcase name="a"/></testsuite>`
		mixed   = `<testsuites><testsuite><testcase name="a"/><testcase name="b"><skipped/></testcase>
			<testcase classname="T" name="c"><failure message="1 is&#10; not 2"/></testcase><testcase classname="T" name="d"><error/></testcase></testsuite></testsuites>`
	)
	cases := map[string]struct {
		result child.Result
		report string
		want   []string
	}{
		"passing":          {child.Result{}, passing, nil},
		"failing":          {child.Result{Status: 1}, mixed, []string{"T.c: 1 is not 2", "T.d"}},
		"empty":            {child.Result{}, `<testsuite/>`, []string{"no test ran"}},
		"all skipped":      {child.Result{}, `<testsuite><testcase><skipped/></testcase></testsuite>`, []string{"no test ran"}},
		"bad status":       {child.Result{Status: 1}, passing, []string{"the suite ended with status 1"}},
		"crash at the end": {child.Result{Status: 134, Signal: 6}, passing, []string{"the suite was killed by signal 6 (aborted)"}},
		"hang at the end":  {child.Result{TimedOut: true}, passing, []string{"the suite timed out after 0s"}},
		"JNI misuse": {
			child.Result{Stdout: "..WARNING in native method: JNI call made with exception pending\n"}, passing,
			[]string{"JNI misuse: WARNING in native method: JNI call made with exception pending"},
		},
		"handler notice": {child.Result{Stdout: "Warning: SIGSEGV handler modified!\n"}, passing, nil},
	}
	for name, c := range cases {
		assert.Equal(t, c.want, TallyReports(c.result, folder(t, map[string]string{"r.xml": c.report})).Failures, name)
	}
}

func TestGoTestsAreCountedOnceAndBrokenPackagesFail(t *testing.T) {
	const head = "package p\nimport (\"os\"; \"testing\")\nvar _ = os.Exit\n"
	result, err := child.Run(child.Command{Args: strings.Fields("go test -json -vet=off ./..."), Dir: folder(t, map[string]string{
		"go.mod": "module m\n",
		"a/a_test.go": head + `
			func TestPass(t *testing.T) { t.Log("quiet"); t.Run("x", func(*testing.T) {}); t.Run("y/z", func(*testing.T) {}) }
			func TestSkip(t *testing.T) { t.Skip() }
			func TestFail(t *testing.T) { t.Run("x", func(t *testing.T) { t.Error("loud") }) }`,
		"b/b_test.go": head + "func TestDies(*testing.T) { os.Exit(3) }",
		"c/c_test.go": head + "func TestTypo(*testing.T) { nonsense() }",
		"d/d.go":      "package untested",
	})})
	require.NoError(t, err)
	tally := tallyGo(result)
	assert.Equal(t, []string{"m/a TestFail/x: a_test.go:7: loud", "m/b TestDies", "m/c: FAIL m/c [build failed]"}, tally.Failures)
	assert.Equal(t, []int{2, 1}, []int{tally.Passed, tally.Skipped})
	assert.Contains(t, tally.Log, "loud")
	assert.Contains(t, tally.Log, "undefined: nonsense")
	assert.NotContains(t, tally.Log, "quiet")
}

func TestTheLastLineIsTheSumOfAllSuites(t *testing.T) {
	var out strings.Builder
	runAll(&out, []Suite{
		{"one", func() Tally { return Tally{Passed: 2, Log: "quiet"} }},
		{"two", func() Tally { return Tally{Passed: 3} }},
		{"three", func() Tally { return Failure(errors.New("no tool\nloud")) }},
	})
	assert.True(t, strings.HasSuffix(out.String(), "FAILED three: no tool\n5 passed, 1 failed\n"), out.String())
	assert.Contains(t, out.String(), "loud")
	assert.NotContains(t, out.String(), "quiet")
}

func TestCLintFindsAWarningBesideCgo(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"go.mod": "module m\n",
		"p/p.go": "package p\nimport \"C\"\n//export fromGo\nfunc fromGo() {}\n",
		"p/p.c":  "#include \"_cgo_export.h\"\nvoid f(int spare) { fromGo(); }\n",
	}))
	assert.ErrorContains(t, lintC(t.TempDir()), "unused-parameter")
}
