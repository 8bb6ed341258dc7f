package deephaven

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

const (
	port  = "10000" // always free in a new namespace
	limit = 5 * time.Minute
)

// isolated starts a program with no network but a loopback of its own.
var isolated = []string{"unshare", "--map-root-user", "--net"}

// server is one way to run Deephaven. Its host is the language of the main program.
type server struct{ host, title string }

var servers = []server{{"python", "embedded in Python"}, {"java", "hosted by Java"}}

// run takes the server from start to shutdown, in a new folder under out.
func (s server) run(on installation, out string) ([]step, error) {
	dir := filepath.Join(out, s.host+"-"+on.bridge)
	checks, errChecks := filepath.Abs(Folder)
	kit, errKit := jdk.Find("")
	if err := errors.Join(errChecks, errKit, os.MkdirAll(dir, 0o755)); err != nil {
		return nil, err
	}
	options := slices.Concat(on.options, []string{
		"-Xmx2g", "-Duser.home=" + dir, "-Duser.timezone=UTC",
		"-DAuthHandlers=io.deephaven.auth.AnonymousAuthenticationHandler",
		"-DPeriodicUpdateGraph.targetCycleDurationMillis=50",
	})
	command := slices.Concat([]string{on.python(), filepath.Join(checks, "python_host.py"), port}, options)
	if s.host == "java" {
		command = slices.Concat([]string{filepath.Join(kit.Home, "bin", "java")}, options, []string{
			"--add-opens=java.base/java.nio=ALL-UNNAMED",
			"--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "--add-exports=java.management/sun.management=ALL-UNNAMED",
			"-Dlogback.configurationFile=logback-minimal.xml", "-cp", on.classPath, "JavaHost", port,
		})
	}
	result, err := child.Run(child.Command{
		Args: slices.Concat(isolated, []string{on.python(), filepath.Join(checks, "drive.py"), s.host, on.bridge, port}, command),
		Env: []string{
			"JAVA_HOME=" + kit.Home, "VIRTUAL_ENV=" + on.venv, "PATH=" + toolchain.PathList(filepath.Dir(on.python()), os.Getenv("PATH")),
			"PYTHONPATH=" + checks, "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "HOME=" + dir,
			"JAVA_TOOL_OPTIONS", "GOJPY_PYTHON", "CLASSPATH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
		},
		Dir: dir, Limit: limit,
	})
	if err != nil {
		return nil, err
	}
	if !result.OK() {
		return nil, fmt.Errorf("the run on %s %s (see %s)\n%s", on.bridge, result.Ending(), filepath.Join(dir, "server.log"), result.Output())
	}
	return readSteps(filepath.Join(dir, "steps.jsonl"))
}
