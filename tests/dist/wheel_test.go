package dist_test

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/host/version"
)

// installed returns a new environment's Python, which has python's packages and the wheel.
func installed(t *testing.T, python string) string {
	t.Helper()
	inner, err := toolchain.WithWheel(python, packages(t).Wheel, filepath.Join(t.TempDir(), "my env"))
	require.NoError(t, err)
	return inner
}

func python(executable string, args ...string) testenv.Command {
	return testenv.Command{Args: append([]string{executable}, args...), Env: []string{"LD_LIBRARY_PATH", "PYTHONPATH"}}
}

// nullCheck makes the JVM take a SIGSEGV, which it turns into an exception.
const nullCheck = `
def null_check():
    try:
        jpy.get_type("java.lang.String")("a").concat(None)
    except RuntimeError as error:
        return "NullPointerException" in str(error)
`

func TestWheelOnAnOrdinaryPython(t *testing.T) {
	t.Parallel()
	executable := installed(t, testenv.Python(t))
	environment := filepath.Dir(filepath.Dir(executable))
	script := func(t *testing.T, name, text string) string {
		return testenv.WriteFile(t, filepath.Join(t.TempDir(), name), text)
	}

	t.Run("runs the example with nothing to compile or unpack", func(t *testing.T) {
		t.Parallel()
		cache := t.TempDir()
		command := python(executable, testenv.Path(t, "examples/python-collections/word_count.py"))
		command.Env = append(command.Env, "XDG_CACHE_HOME="+cache)
		result := testenv.MustRun(t, command)
		assert.Equal(t, "the 4\ncat 2\ndog 2\nsaw 2\nand 1\nrun 1\n", result.Stdout)
		assert.Empty(t, result.Stderr)
		compiled, err := filepath.Glob(filepath.Join(cache, "gojpy", "java-*"))
		require.NoError(t, err)
		assert.Empty(t, compiled)
	})

	t.Run("takes the class path and settings from the environment", func(t *testing.T) {
		t.Parallel()
		command := python(executable, "-c",
			`import jpy; print(jpy.get_type("Greeter").greet(), jpy.get_type("org.gojpy.Bridge").strategy())`)
		command.Env = append(command.Env, "JAVA_TOOL_OPTIONS=-DPyObject.cleanup=deferred",
			"CLASSPATH="+testenv.Compile(t, "", `public class Greeter { public static String greet() { return "hello"; } }`))
		assert.Equal(t, "hello deferred\n", output(t, command))
	})

	t.Run("survives pytest's fault handler, to the very end", func(t *testing.T) {
		t.Parallel()
		test := script(t, "test_java.py", "import atexit, jpy"+nullCheck+`
def test_null():
    assert null_check()
    atexit.register(lambda: print("at exit", null_check()))
`)
		text := output(t, python(executable, "-X", "faulthandler", "-m", "pytest", "-p", "no:cacheprovider", test))
		assert.Contains(t, text, "1 passed")
		assert.Contains(t, text, "at exit True")
	})

	t.Run("leaves Ctrl-C and multiprocessing to Python", func(t *testing.T) {
		t.Parallel()
		assert.Equal(t, "interrupted\n['ff', '10']\n", output(t, python(executable, script(t, "main.py", `
import jpy, multiprocessing, os, signal, time
def in_hex(number):
    return jpy.get_type("java.lang.Integer").toHexString(number)
if __name__ == "__main__":
    in_hex(1)
    try:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(60)
    except KeyboardInterrupt:
        print("interrupted")
    with multiprocessing.Pool(1) as pool:
        print(pool.map(in_hex, [255, 16]))
`))))
	})

	t.Run("lets forked workers start a JVM each", func(t *testing.T) {
		t.Parallel()
		assert.Equal(t, "a\nb\nparent\nTrue\n", output(t, python(executable, "-c", `
import jpy, jpyutil, multiprocessing, os, pickle
from jpy import get_type
jpy.type_translations["java.io.File"] = lambda kind, file: file.getName()
assert not jpy.has_jvm() and multiprocessing.get_start_method() == "spawn"
def work(name):
    print(get_type("java.nio.file.Paths").get("folder", name).toFile(), flush=True)
for name in "ab":
    if os.fork() == 0:
        jpyutil.init_jvm()
        work(name)
        raise SystemExit
    assert os.wait()[1] == 0
work("parent")
if os.fork() == 0:
    try:
        work("late")
    except RuntimeError as error:
        print("fork before the first use of jpy" in str(error))
else:
    os.wait()`)))
	})

	t.Run("leaves the process as Python had it", func(t *testing.T) {
		t.Parallel()
		command := python(executable, "-c", `
import atexit, jpy, os, resource, signal
atexit.register(lambda: print(jpy.get_type("java.lang.Math").abs(-1)))
resource.setrlimit(resource.RLIMIT_NOFILE, (200, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
signal.signal(signal.SIGQUIT, lambda *_: print("own handler"))
jpy.stats()
os.closerange(3, 200)
print(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
os.environ.update(CLASSPATH="/added", GOJPY_OVERRIDE="PyObject.cleanup=init")
print(jpy.get_type("java.lang.System").getProperty("java.class.path").split(":")[1:], jpy.get_type("org.gojpy.Bridge").strategy())
signal.raise_signal(signal.SIGQUIT)`)
		assert.Equal(t, "200\n['/added'] init\nown handler\n1\n", output(t, command))
	})

	t.Run("dumps its threads on SIGQUIT and goes on", func(t *testing.T) {
		t.Parallel()
		process := testenv.Start(t, python(executable, "-c",
			`import jpy, os, signal; jpy.get_type("java.lang.String"); os.kill(os.getpid(), signal.SIGQUIT); os.read(os.pipe()[0], 1)`))
		dumped := process.Await("=== end of gojpy dump ===") && process.Await("Reference Handler")
		process.Kill()
		result := process.Wait()
		assert.True(t, dumped && result.Signal == syscall.SIGKILL, "%s", result)
	})

	t.Run("gives the same module to a second import", func(t *testing.T) {
		t.Parallel()
		result := testenv.MustRun(t, python(executable, "-c", `
import sys
from unittest import mock
with mock.patch.dict(sys.modules):
    import jpy as first
with mock.patch.dict(sys.modules):
    Math = first.get_type("java.lang.Math")
with mock.patch.dict(sys.modules):
    import jpy
    print(jpy is first, jpy.get_type("java.lang.Integer").sum(3, 4), Math.abs(-2))`))
		assert.Equal(t, "True 7 2\n", result.Output())
	})

	t.Run("gives way to the command's and the jar's own modules", func(t *testing.T) {
		t.Parallel()
		const expression = `[__import__(name).__file__ for name in ("jpy", "jpyutil")], "_gojpy/libgojpy" in open("/proc/self/maps").read()`
		assert.Equal(t, 2, strings.Count(output(t, python(executable, "-c", "print("+expression+")")), environment))

		onHost := testenv.Gojpy(t, "python", "-Dgojpy.python="+executable, "-c", "print("+expression+")")
		for _, command := range []testenv.Command{onHost, evalWith(t, packages(t).Jar, expression, "GOJPY_PYTHON="+executable)} {
			text := output(t, command)
			assert.NotContains(t, text, environment)
			assert.Regexp(t, `jpy/__init__\.py.*jpyutil\.py.*False`, text)
		}
	})

	t.Run("tells a Java launcher where it is, without putting its parts on sys.path", func(t *testing.T) {
		t.Parallel()
		module := strings.TrimSpace(output(t, python(executable, "-c", `import jpyutil; print(jpyutil._get_module_path("jpy"))`)))
		command := evalWith(t, packages(t).Jar, `__import__("sys").path[0]`, "GOJPY_PYTHON="+executable)
		command.Args = slices.Insert(command.Args, 1, "-Djpy.jpyLib="+module)
		assert.Regexp(t, "my env/lib/[^/]+/site-packages\n$", output(t, command))
	})

	t.Run("describes itself to pip", func(t *testing.T) {
		t.Parallel()
		assert.Equal(t, version.Number()+" True\n", output(t, python(executable, "-c", `
import base64, hashlib, importlib.metadata as m, sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
record = next(name for name in wheel.namelist() if name.endswith("/RECORD"))
def line(name, data):
    return f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}"
want = [record + ",," if name == record else line(name, wheel.read(name)) for name in wheel.namelist()]
print(m.version("gojpy"), wheel.read(record).decode().splitlines() == want)`, packages(t).Wheel)))
	})
}

func TestWheelLeavesFreeThreadingOn(t *testing.T) {
	t.Parallel()
	command := python(installed(t, testenv.FreeThreadedPython(t)), "-W", "error", "-c",
		"import jpy, sys"+nullCheck+"print(null_check(), sys._is_gil_enabled())")
	assert.Equal(t, "True False\n", output(t, command))
}

func TestWheelWorksInAJupyterKernel(t *testing.T) {
	t.Parallel()
	jupyter, err := toolchain.Jupyter()
	require.NoError(t, err)
	home := t.TempDir()
	command := python(installed(t, jupyter), "-c", `
import sys
from jupyter_client import KernelManager

manager = KernelManager(transport="ipc", ip="kernel")
manager.start_kernel()
client = manager.client()
client.start_channels()
client.wait_for_ready(timeout=60)

def show(message):
    content = message["content"]
    if content.get("text") == "waiting\n":
        manager.interrupt_kernel()
    elif message["msg_type"] in ("execute_result", "error"):
        print(content.get("ename") or content["data"]["text/plain"])

for cell in sys.argv[1:]:
    client.execute_interactive(cell, output_hook=show, stop_on_error=False, timeout=60)
for code in "names.ceil", "from java.util import TreeS", "import java.util.con":
    print(client.complete(code, reply=True, timeout=60)["content"]["matches"][0].rpartition(".")[2])
client.stop_channels()
manager.shutdown_kernel()`,
		"import jpy"+nullCheck+"null_check()",
		`names = jpy.get_type("java.util.TreeSet")(); names.add("b"); names.add("a"); list(names)`,
		// A signal that comes just before a sleep begins is noticed only after it.
		`import sys, time; sys.stdout.write("waiting\n"); sys.stdout.flush(); any(time.sleep(0.01) for _ in range(6000))`,
		`names.first()`)
	command.Dir = home
	command.Env = append(command.Env, "HOME="+home)
	assert.Equal(t, "True\n['a', 'b']\nKeyboardInterrupt\n'a'\nceiling\nTreeSet\nconcurrent\n", output(t, command))
}

func TestOurModulesWinOverAnInstalledJpy(t *testing.T) {
	t.Parallel()
	environment := t.TempDir()
	executable := filepath.Join(environment, "bin", "python")
	output(t, python("python3", "-m", "venv", "--without-pip", environment))
	site := strings.TrimSpace(output(t, python(executable, "-c", `import sysconfig; print(sysconfig.get_path("purelib"))`)))
	for _, name := range []string{"jpy.py", "jpyutil.py"} {
		testenv.WriteFile(t, filepath.Join(site, name), `raise SystemExit("the installed module won")`)
	}
	command := testenv.Gojpy(t, "python", "-Dgojpy.python="+executable, "-c",
		`import jpyutil; jpyutil.init_jvm(); import jpy; print(jpy.get_type("java.lang.Math").abs(-3))`)
	command.Env = []string{"PYTHONPATH=" + site}
	assert.Equal(t, "3\n", output(t, command))
}
