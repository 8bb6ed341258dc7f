// Package leaks_test plants leaks, and checks that reports, test helpers and gojpy inspect name their roots.
package leaks_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const block = 100_000 // the bytes of each planted object

var planted = map[string]struct {
	path         string
	count, bytes int
}{
	"static map":       {"static Planted.OPEN[…].frame ⇒ bytearray", 200, 200 * block},
	"static map again": {"static Planted.OPEN[…].frame ⇒ bytearray", 400, 400 * block},
	"thread local":     {"static Planted.SCRATCH.<thread local>[…] ⇒ bytearray", 200, 200 * block},
	"stack":            {"local Planted.onTheStack().batch[…] ⇒ bytearray", 200, 200 * block},
	"thread":           {"thread Planted$Worker.seen[…] ⇒ bytearray", 200, 200 * block},
	"lambda":           {"static Planted.CALLBACKS[…].<lambda in Planted> ⇒ bytearray", 200, 200 * block},
	"linked":           {"static Planted.head.next….value ⇒ bytearray", 199, 199 * block},
	"interface":        {"static Planted$Taxed.AUDIT[…] ⇒ bytearray", 200, 200 * block},
	"soft":             {"static Planted.SOFT[…].<soft reference> ⇒ bytearray", 200, 200 * block},
	"proxy":            {"static Planted.LISTENERS[…] ⇒ Listener", 200, 200 * block},
	"buffer":           {"static Planted.BUFFERS[…].att ⇒ memoryview", 200, 200 * block},

	"global":              {"global planted.SESSIONS[…].peer ⇒ StringBuilder", 200, 200 * block},
	"class attribute":     {"global planted.Registry.entries[…] ⇒ StringBuilder", 200, 200 * block},
	"closure":             {"global planted.record.<closure history>[…] ⇒ StringBuilder", 200, 200 * block},
	"lru_cache":           {"global planted.lookup.<cache>[…] ⇒ StringBuilder", 200, 200 * block},
	"frame":               {"local worker().pending[…] ⇒ StringBuilder", 200, 200 * block},
	"slots":               {`global planted.SESSIONS[…]["row"].stream ⇒ StringBuilder`, 200, 200 * block},
	"python thread local": {`global planted.LOCAL.<thread local>[…]["rows"][…] ⇒ StringBuilder`, 200, 200 * block},
	"generator":           {`global planted.STATE["consumer"].<local backlog>[…] ⇒ StringBuilder`, 200, 200 * block},
	"object array":        {`global planted.STATE["column"][…] ⇒ StringBuilder`, 200, 200 * block},
	"hostile":             {`global planted.SESSIONS[…]["x\x1b[2J\n\u202e"] ⇒ StringBuilder`, 200, 200 * block},
	"across":              {`global planted.STATE["shared"] ⇒ ArrayList`, 1, 200 * block},
	"views":               {`global planted.STATE["shared"] ⇒ ArrayList`, 1, 8_000_000},
}

func plant(t *testing.T, classes string, env []string, options ...string) map[string]bridge.LeakReport {
	command := testenv.Gojpy(t, slices.Concat([]string{"java", "-Xcheck:jni", testenv.NoticesApart, "-cp", classes}, options,
		[]string{"Planted", testenv.Path(t, "tests/leaks/testdata")})...)
	command.Env = append(env, "PYTHONMALLOC=debug", "PYTHONDONTWRITEBYTECODE=1")
	reports := map[string]bridge.LeakReport{}
	for line := range strings.Lines(testenv.MustRun(t, command).Stdout) {
		if name, text, found := strings.Cut(line, "\t{"); found {
			var report bridge.LeakReport
			require.NoError(t, json.Unmarshal([]byte("{"+text), &report), line)
			reports[name] = report
		}
	}
	for name, want := range planted {
		report := reports[name]
		if assert.NotEmpty(t, report.Roots, name) {
			first := report.Roots[0]
			assert.Equal(t, want.path, first.Path, name)
			assert.Equal(t, want.count, first.Count, name)
			assert.InEpsilon(t, want.bytes, first.Bytes, 0.02, name)
			assert.Equal(t, name == "static map again", first.Growing, name)
			assert.Equal(t, strings.HasSuffix(want.path, "ArrayList") || strings.HasSuffix(want.path, "Builder"), first.Held == "java", name)
			assert.Empty(t, report.Unseen, name)
		}
	}
	nothing := reports["nothing"]
	assert.Equal(t, "gojpy leak report: live handles: 0\n", nothing.String())
	assert.NotNil(t, nothing.Roots)
	return reports
}

func TestTheFirstFindingNamesWhatHoldsEachPlantedLeak(t *testing.T) {
	classes := t.TempDir()
	testenv.MustRun(t, testenv.Command{Args: []string{
		filepath.Join(testenv.JDK(t).Home, "bin", "javac"), "-g", "--release", "17", "-cp", testenv.Jar(t), "-d", classes,
		testenv.Path(t, "tests/leaks/testdata/Planted.java"),
	}})
	t.Run("with sites", func(t *testing.T) {
		reports := plant(t, classes, []string{"GOJPY_PYTHON=" + testenv.Python(t)}, "-XX:+UseG1GC", "-Dgojpy.leaks.sample=1")
		across := reports["across"]
		require.Len(t, across.Roots, 3)
		assert.Equal(t, `global planted.STATE["shared"] ⇒ ArrayList[…] ⇒ Listener.peer ⇒ StringBuilder`, across.Roots[2].Path)
		assert.Equal(t, []int{200, 201, 200}, []int{across.Handles, across.Wrappers, across.JavaTypes[0].Count})

		stack := func(sites []bridge.LeakSite) string {
			require.NotEmpty(t, sites)
			assert.Equal(t, 200, sites[0].Count)
			assert.Equal(t, sites[0].Stack.Frames()[0], sites[0].Site)
			return strings.Join(sites[0].Stack.Frames(), " ")
		}
		assert.Regexp(t, `^Planted.eval\(Planted.java:\d+\) Planted.block\S+ Planted\$Cart.<init>`, stack(reports["static map"].Roots[0].Sites))
		assert.Regexp(t, `^block\(planted.py:\d+\) lookup\S+ plant\S+ main\S+ <module>\S+ Planted.main\S+$`, stack(reports["lru_cache"].JavaTypes[0].Sites))
		assert.Regexp(t, `^<lambda>\(planted.py:\d+\) plant\S+ main\S+ <module>\S+ Planted.main\S+$`, stack(across.Types[0].Sites),
			"Python made these handles")
	})
	t.Run("JDK 25, ZGC and 3.14t", func(t *testing.T) {
		home, err := toolchain.JDKHome(25)
		testenv.SkipWithoutConda(t, err)
		reports := plant(t, classes, []string{"JAVA_HOME=" + home, "GOJPY_PYTHON=" + testenv.FreeThreadedPython(t)}, "-XX:+UseZGC")
		assert.Empty(t, reports["global"].Roots[0].Sites)
	})
}

func TestTheReportAtExitFindsTheGlobalsOfTheMainScript(t *testing.T) {
	script := testenv.WriteFile(t, filepath.Join(t.TempDir(), "main.py"), `
import jpy, multiprocessing  # which gives __main__ a second name
KEPT = [jpy.array("byte", 1 << 20) for _ in range(3)]
`)
	assert.Equal(t, `gojpy leak report: live handles: 0
Live wrappers of Java objects: 3
        3  byte[]
What holds them, largest first:
  3 × byte[], 3.0 MiB
    global __main__.KEPT[…] ⇒ byte[]
`, testenv.MustRun(t, testenv.Gojpy(t, "python", "-Dgojpy.leaks=true", script)).Stderr)
}

// Frames and instances are laid out differently in each.
func TestVariablesAndAttributesAreNamedOnEveryPython(t *testing.T) {
	const code = `
import jpy
class Row:
    def __init__(self): self.first, self.cells = 1, jpy.array("int", 9)
def outer(shared, *rest):
    def inner():
        own = [Row()]
        print(jpy.leak_report(), shared is own)
    inner()
outer(jpy.array("long", 9), 0)`
	for _, version := range []string{"3.10", "3.12", "3.13", "3.14"} {
		command := testenv.Gojpy(t, "python", "-c", code)
		command.Env = []string{"GOJPY_PYTHON=" + testenv.CondaPython(t, version), "PYTHONMALLOC=debug"}
		assert.Regexp(t, `local outer\(\).shared ⇒ long\[\]\n.*\n +local \S*inner\(\).own\[…\].cells ⇒ int\[\]\n False\n$`,
			testenv.MustRun(t, command).Stdout, version)
	}
}

func TestAWalkThatRunsOutOfMemorySaysSo(t *testing.T) {
	report := testenv.MustRun(t, testenv.Gojpy(t, "python", "-Dgojpy.memory=64MiB", "-DPyObject.cleanup=manual", "-c", `
import jpy
LIST = jpy.get_type("java.util.LinkedList")(jpy.get_type("java.util.Collections").nCopies(500_000, "x"))
ROWS = [[] for _ in range(300_000)]
print(jpy.leak_report())`)).Stdout
	assert.Contains(t, report, "too little memory to walk all of Python's heap")
	assert.Contains(t, report, "too little memory to walk all of Java's heap")
	assert.Contains(t, report, "global __main__.LIST ⇒ LinkedList")
}
