// Package lifecycle_test runs, each in a process of its own, the checks of cleanup that need particular
// properties, another Python or a restart.
package lifecycle_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/settings"
)

var rounds = flag.Int("rounds", 4, "how often to restart Python under each strategy")

// host runs gojpy with the tests and programs of tests/junit/lifecycle on the class path.
type host struct{ classPath string }

func (h host) command(t *testing.T, env []string, command string, args ...string) testenv.Command {
	c := testenv.Gojpy(t, slices.Concat([]string{command, "-cp", h.classPath}, args)...)
	c.Env = slices.Concat(testenv.Checked, []string{settings.OverrideVariable}, env)
	return c
}

// junit runs one class of the suites, none of whose tests may be skipped.
func (h host) junit(t *testing.T, env []string, class string, options ...string) {
	result := testenv.MustRun(t, h.command(t, env, "junit", append(options, "-c", "lifecycle."+class, "--details=summary")...))
	assert.Regexp(t, ` 0 tests skipped\D+\d+ tests started\D+0 tests aborted\D+[1-9]\d* tests successful`, result.Stdout)
}

var figure = regexp.MustCompile(`(?m)^(\w+)=(\d+)$`)

func figures(t *testing.T, c testenv.Command) map[string]int64 {
	found := map[string]int64{}
	for _, match := range figure.FindAllStringSubmatch(testenv.MustRun(t, c).Stdout, -1) {
		found[match[1]], _ = strconv.ParseInt(match[2], 10, 64)
	}
	require.Contains(t, found, "forced_pause_ns")
	return found
}

func parallel(t *testing.T, name string, body func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		body(t)
	})
}

func TestLifecycle(t *testing.T) {
	sources, err := filepath.Glob(testenv.Path(t, "tests/junit/lifecycle/*.java"))
	require.NoError(t, err)
	junit := testenv.Maven(t, toolchain.JUnitConsole)
	classes := testenv.CompileFiles(t, junit, append(sources, testenv.Path(t, "tests/junit/org/jpy/Backstage.java"))...)
	h := host{strings.Join([]string{classes, testenv.Path(t, "tests/junit"), junit}, string(os.PathListSeparator))}

	parallel(t, "switches", h.switchesSelectWhatThePairSays)
	parallel(t, "hold", h.initDoesNotBlockWhileTheGILIsHeld)
	parallel(t, "restarts", h.restartsSurviveAbandonedHandles)
	parallel(t, "Java handles", h.adaptiveFreesWhatJavaHandlesPin)
	parallel(t, "Java grows", h.javasGrowthAloneForcesNothing)
	parallel(t, "limit", h.theMemoryLimitHolds)
	parallel(t, "wrappers", h.adaptiveFreesWhatWrappersPin)
	parallel(t, "3.13t", h.theGILStaysOff)
	parallel(t, "virtual threads", h.virtualThreadsLeaveNothingBehind)
}

func (h host) switchesSelectWhatThePairSays(t *testing.T) {
	for switches, strategy := range map[string]strategy.Name{
		"-DPyObject.cleanup_on_init=true -DPyObject.cleanup_on_thread=false": strategy.Init,
		"-DPyObject.cleanup_on_init=true":                                    strategy.InitThread,
		"-DPyObject.cleanup_on_thread=true":                                  strategy.Thread,
		"-DPyObject.cleanup_on_thread=false":                                 strategy.Manual,
		"":                                                                   strategy.Adaptive,
	} {
		parallel(t, string(strategy), func(t *testing.T) {
			h.junit(t, nil, "StrategyTest", append(strings.Fields(switches), "-Dexpected.strategy="+string(strategy), "-DPyObject.passive_sleep_millis=20")...)
		})
	}
}

func (h host) initDoesNotBlockWhileTheGILIsHeld(t *testing.T) {
	h.junit(t, nil, "ConstructorTest", "-DPyObject.cleanup=init", "-Dexpected.strategy=init", "-Dgojpy.gil=hold", "-Dexpected.gil=hold")
}

func (h host) restartsSurviveAbandonedHandles(t *testing.T) {
	restart := func(t *testing.T, strategy strategy.Name, env ...string) {
		c := h.command(t, env, "java", "-DPyObject.cleanup="+string(strategy), "lifecycle.Restarts", strconv.Itoa(*rounds))
		c.Limit = time.Minute + time.Duration(*rounds)*5*time.Second
		result := testenv.MustRun(t, c)
		assert.Contains(t, result.Stdout, fmt.Sprint(*rounds, " rounds\n"))
		assert.NotContains(t, result.Stdout, "released while finalising")
		assert.NotContains(t, result.Stderr, "Exception")
	}
	for _, strategy := range strategy.Plain() {
		parallel(t, string(strategy), func(t *testing.T) { restart(t, strategy) })
	}
	parallel(t, "3.14t", func(t *testing.T) { restart(t, strategy.Adaptive, "GOJPY_PYTHON="+testenv.FreeThreadedPython(t)) })
}

func (h host) adaptiveFreesWhatJavaHandlesPin(t *testing.T) {
	drop := func(t *testing.T, count int, option string, env ...string) map[string]int64 {
		// The young generation is large enough that Java never collects by itself.
		return figures(t, h.command(t, append(env, "PYTHONMALLOC"), "java", "-Xmx4g", "-Xmn1g", option, "lifecycle.Large", strconv.Itoa(count)))
	}
	bounded := func(t *testing.T, env ...string) {
		f := drop(t, 5000, "-Dgojpy.collect=auto", env...)
		assert.Less(t, f["most_alive"], int64(2000))
		assert.Positive(t, f["forced_java_collections"])
		assert.GreaterOrEqual(t, f["java_collections"], f["forced_java_collections"], "the JVM saw each of them")
		assert.Positive(t, f["longest_forced_pause_ns"])
		assert.Greater(t, f["forced_pause_ns"], f["longest_forced_pause_ns"])
		assert.Zero(t, f["gil_wait_constructor_ns"])
	}
	parallel(t, "by default", func(t *testing.T) { bounded(t) })
	parallel(t, "3.14t", func(t *testing.T) { bounded(t, "GOJPY_PYTHON="+testenv.FreeThreadedPython(t)) })
	for _, option := range []string{"-Dgojpy.collect=never", "-XX:+DisableExplicitGC", "-DPyObject.cleanup=manual"} {
		parallel(t, option, func(t *testing.T) {
			const count = 400
			f := drop(t, count, option)
			assert.EqualValues(t, count, f["most_alive"])
			assert.Zero(t, f["java_collections"]+f["forced_java_collections"]+f["forced_python_collections"]+f["forced_pause_ns"])
			if strings.HasSuffix(option, "manual") {
				assert.EqualValues(t, count, f["freed_by_hand"])
			}
		})
	}
}

func (h host) javasGrowthAloneForcesNothing(t *testing.T) {
	for _, collector := range []string{"G1GC", "ParallelGC", "ZGC"} {
		f := figures(t, h.command(t, nil, "java", "-Xmx1g", "-XX:+Use"+collector, "lifecycle.JavaGrows"))
		assert.Positive(t, f["live"]*f["wrappers"], collector)
		assert.Zero(t, f["forced_java_collections"]+f["forced_python_collections"]+f["forced_go_collections"], collector)
	}
}

// With no time for any full collection, only the limit's own steps can keep it.
func (h host) theMemoryLimitHolds(t *testing.T) {
	f := figures(t, h.command(t, []string{"PYTHONMALLOC"}, "java", "-Dgojpy.memory=512MiB", "-Dgojpy.pause_millis=0", "lifecycle.Large", "6000"))
	assert.Less(t, f["most_alive"], int64(400))
}

func (h host) adaptiveFreesWhatWrappersPin(t *testing.T) {
	const wanted = 4000
	pin := func(option string) map[string]int64 {
		return figures(t, h.command(t, nil, "python", "-J-Xmx256m", option, "testdata/pinning.py"))
	}
	f := pin("-Dgojpy.collect=auto")
	assert.EqualValues(t, wanted, f["buffers"])
	assert.Positive(t, f["forced_python_collections"])
	assert.Positive(t, f["forced_pause_ns"])

	for _, option := range []string{"-Dgojpy.collect=never", "-J-XX:+DisableExplicitGC"} {
		f = pin(option)
		assert.Less(t, f["buffers"], int64(wanted), "the heap fills up")
		assert.Zero(t, f["forced_python_collections"]+f["forced_pause_ns"])
	}
}

func (h host) virtualThreadsLeaveNothingBehind(t *testing.T) {
	home, err := toolchain.JDKHome(25)
	testenv.SkipWithoutConda(t, err)
	h.junit(t, []string{"JAVA_HOME=" + home}, "ThreadTest")
}

// The suites as a whole run on 3.14t.
func (h host) theGILStaysOff(t *testing.T) {
	env := []string{"GOJPY_PYTHON=" + testenv.CondaPython(t, "3.13t")}
	testenv.MustRun(t, h.command(t, env, "junit", "-c", "lifecycle.ThreadTest", "-c", "lifecycle.StrategyTest", "--fail-if-no-tests"))
	testenv.MustRun(t, h.command(t, env, "python", "-c", "import jpy, sys; jpy.get_type('java.lang.Object')(); assert not sys._is_gil_enabled()"))
}
