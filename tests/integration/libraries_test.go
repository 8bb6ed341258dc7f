package integration

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func TestJavaLibrariesWorkFromOrdinaryPython(t *testing.T) {
	t.Parallel()
	jars, err := toolchain.ClassPath("com.h2database:h2:2.3.232", "org.apache.lucene:lucene-core:9.12.3",
		"org.apache.lucene:lucene-queryparser:9.12.3", "org.apache.poi:poi-ooxml:5.4.1",
		"com.fasterxml.jackson.core:jackson-databind:2.22.4", "com.google.guava:guava:33.5.0-jre")
	require.NoError(t, err)
	for _, name := range []string{"h2_jdbc", "lucene_search", "poi_workbook", "jackson_json", "guava_cache"} {
		t.Run(name, func(t *testing.T) {
			script := testenv.Path(t, "tests", "integration", "testdata", "libraries", name+".py")
			source, err := os.ReadFile(script)
			require.NoError(t, err)
			assert.NotRegexp(t, `jpy\.(cast|convert|array|get_type)|\$`, string(source))

			args := []string{"-cp", jars, script}
			if name == "h2_jdbc" {
				args = append([]string{script}, filepath.SplitList(jars)...)
			}
			command := testenv.Gojpy(t, append([]string{"python", "-J-XX:TieredStopAtLevel=1"}, args...)...)
			command.Env = []string{"GOJPY_PYTHON=" + testenv.Python(t)}
			assert.Contains(t, testenv.MustRun(t, command).Stdout, "done\n")
		})
	}
}
