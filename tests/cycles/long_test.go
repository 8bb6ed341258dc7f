package cycles_test

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

var (
	graphs = flag.Int("graphs", 0, "how many random graphs to check on each JDK and collector")
	seed   = flag.Int64("seed", time.Now().Unix(), "the seed of those graphs")
)

func TestManyRandomGraphsOnEveryCollector(t *testing.T) {
	if *graphs == 0 {
		t.Skip("mage stressCycles runs this")
	}
	classes := testenv.CompileFiles(t, "", "testdata/graphs/Vertex.java")
	type setup struct {
		jdk          int
		collector    string
		freeThreaded bool
	}
	setups := []setup{{25, "G1GC", true}}
	for _, jdk := range []int{17, 25} {
		setups = append(setups, setup{jdk, "G1GC", false}, setup{jdk, "ParallelGC", false}, setup{jdk, "ZGC", false})
	}
	for _, s := range setups {
		for _, mode := range []string{"rest", "mutate"} {
			t.Run(fmt.Sprintf("%+v %s", s, mode), func(t *testing.T) {
				home, err := toolchain.JDKHome(s.jdk)
				require.NoError(t, err)
				python := testenv.Python(t)
				if s.freeThreaded {
					python = testenv.FreeThreadedPython(t)
				}
				command := testenv.Gojpy(t, "python", "-J-XX:+Use"+s.collector, strategyFor(mode), "-cp", classes,
					"testdata/random_graphs.py", strconv.FormatInt(*seed, 10), strconv.Itoa(*graphs), "100", mode)
				command.Env, command.Limit = append(command.Env, "JAVA_HOME="+home, "GOJPY_PYTHON="+python), time.Hour
				output := testenv.MustRun(t, command).Stdout
				assert.Regexp(t, `graphs agree; passes freed [1-9]`, output)
				t.Logf("seed %d: %s", *seed, output)
			})
		}
	}
}

func TestManyRandomGraphsUnderLastingMirrors(t *testing.T) {
	if *graphs == 0 {
		t.Skip("mage stressCycles runs this")
	}
	for _, name := range []string{"17 G1", "25 G1", "25 Z", "17 Parallel", "25 Serial", "25 Shenandoah", "25 G1 free-threaded"} {
		t.Run(name, func(t *testing.T) {
			setup, python := strings.Fields(name), testenv.Python(t)
			if len(setup) > 2 {
				python = testenv.FreeThreadedPython(t)
			}
			jdk, _ := strconv.Atoi(setup[0])
			home, err := toolchain.JDKHome(jdk)
			require.NoError(t, err)
			args := []string{strconv.FormatInt(*seed, 10), strconv.Itoa(*graphs), "100", "mutate"}
			t.Logf("seed %d: %s", *seed, lastingOracle(t, time.Hour, []string{"-XX:+Use" + setup[1] + "GC"}, args, "JAVA_HOME="+home, "GOJPY_PYTHON="+python))
		})
	}
}
