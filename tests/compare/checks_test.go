package compare_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// sample is a results.json of format 1, from examples/faulty. Every later release must read it, so never write it anew.
func sample(t *testing.T) string {
	t.Helper()
	return testenv.Path(t, "tests/compare/testdata/results-format-1.json")
}

func TestFormatOneStaysReadable(t *testing.T) {
	c := compare(t, 0, "--from", sample(t), "--baseline", sample(t))
	assert.Equal(t, "-DPyObject.cleanup=adaptive -Dgojpy.gil=drop", c.Summary.Properties)
	assert.Equal(t, []string{
		"application: Deadlock under gil=hold",
		"application: Reference loops between Java and Python",
		"application: Large dropped objects pile up under thread",
	}, c.Summary.Findings)
	assert.Equal(t, 6, strings.Count(c.file(t, "report.html"), "<svg "))
	assert.NotContains(t, c.Stdout+c.file(t, "report.html")+c.file(t, "summary.md"), "longest stop", "it was not measured then")
}

func TestLimitsAndABaselineSetTheStatus(t *testing.T) {
	program := func(objects string) []string {
		return []string{"--quick", "--strategies=manual", "--gil=drop", "--", "python", "-c", `
import jpy, sys
ArrayList = jpy.get_type("java.util.ArrayList")
for _ in range(int(sys.argv[1])):
    loop = ArrayList()
    loop.add(jpy.convert([loop], "org.jpy.PyObject"))
`, objects}
	}
	clean := compare(t, 0, append([]string{"--max-leaked=0", "--max-rss=2GiB"}, program("0")...)...)
	baseline := filepath.Join(clean.out, "results.json")

	c := compare(t, 2, append([]string{"--max-leaked=10", "--max-rss=1MiB", "--baseline", baseline}, program("50")...)...)
	require.Len(t, c.Summary.Breaches, 3, c.Stdout)
	assert.Contains(t, c.Stdout, "objects left 50, over --max-leaked 10")
	assert.Contains(t, c.Stdout, "over --max-rss 1 MiB")
	assert.Contains(t, c.Stdout, "reference loops left at exit), was ok")
}

func TestBadInputIsNamedBeforeAnythingRuns(t *testing.T) {
	folder := t.TempDir()
	data, err := os.ReadFile(sample(t))
	require.NoError(t, err)
	baseline := testenv.WriteFile(t, filepath.Join(folder, "results.json"), string(data))
	damaged := testenv.WriteFile(t, filepath.Join(folder, "cut.json"), string(data[:len(data)/2]))
	newer := testenv.WriteFile(t, filepath.Join(folder, "newer.json"), `{"format": 2}`)
	for message, args := range map[string][]string{
		`unknown strategy "eager" (choose from`:    {"--strategies", "init,eager"},
		"--strategies names nothing":               {"--strategies", ""},
		`unknown GIL policy "keep"`:                {"--gil", "keep"},
		`unknown workload "busy"`:                  {"--workloads", "busy"},
		"as in large=1000":                         {"--workloads", "large=0"},
		"need a whole number from 1":               {"--repeat", "0"},
		"such as 500ms":                            {"--timeout", "30"},
		"such as 512MiB":                           {"--max-rss", "512"},
		"no Python executable found":               {"--python", folder},
		"put -- before a command":                  {"java", "-cp", "classes", "Main"},
		"nothing follows --":                       {"--"},
		`"no-such-tool"`:                           {"--", "no-such-tool"},
		"are for the built-in workloads":           {"--workloads", "churn", "--", "python", "app.py"},
		"--out needs a folder":                     {"--out", baseline, "--", "python", "app.py"},
		"would overwrite the baseline":             {"--out", folder, "--baseline", baseline, "--", "python", "app.py"},
		"need a path":                              {"--baseline", ""},
		"no such file":                             {"--baseline", filepath.Join(folder, "missing.json")},
		"cut.json is damaged: line ":               {"--baseline", damaged},
		"has format 2":                             {"--baseline", newer},
		"need KEY=A,B":                             {"--set", "256"},
		"need a whole number from 1 to 2147483647": {"--set", "PyObject.batch_close_size=256,0"},
		"the nearest is PyObject.batch_close_size": {"--set", "PyObject.batch_size=256"},
		`unknown collector "CMS"`:                  {"--set", "gc=G1,CMS"},
		`"Xmx1g" is not an option`:                 {"--set", "jvm=Xmx1g"},
		"choose that with --gil":                   {"--set", "gojpy.gil=drop,hold"},
		"such as 10MiB/min":                        {"--max-growth", "10"},
		"--max-growth is for your own workload":    {"--max-growth", "1MiB/s"},
		"would overwrite one of the files":         {"--from", baseline, "--from", sample(t), "--out", folder},
		"cannot go with --repeat":                  {"--from", baseline, "--repeat", "2"},
	} {
		result := testenv.Run(t, testenv.Gojpy(t, append([]string{"compare"}, args...)...))
		assert.Equal(t, 1, result.Status, args)
		assert.Contains(t, result.Stderr, message)
		assert.Equal(t, 1, strings.Count(result.Output(), "\n"), result)
	}
}
