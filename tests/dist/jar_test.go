package dist_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// evalSource prints the value of a Python expression.
const evalSource = `
import org.jpy.*;
public class Eval {
  public static void main(String[] args) {
    PyLib.startPython();
    System.out.println(PyObject.executeCode(args[0], PyInputMode.EXPRESSION).str());
  }
}`

// whereLoaded gives the file that the library was loaded from.
const whereLoaded = `next(line.split(None, 5)[5].strip() for line in open("/proc/self/maps") if "/libgojpy" in line)`

func evalWith(t *testing.T, jar, expression string, env ...string) testenv.Command {
	t.Helper()
	return java(t, env, "-cp", jar+":"+testenv.Compile(t, "", evalSource), "Eval", expression)
}

func TestRacingJVMsShareOnePrivateLibraryAndMendADamagedOne(t *testing.T) {
	t.Parallel()
	cache := filepath.Join(t.TempDir(), "my cache")
	command := evalWith(t, packages(t).Jar, whereLoaded, "XDG_CACHE_HOME="+cache)
	var racers []*child.Process
	for range 3 {
		racers = append(racers, testenv.Start(t, command))
	}
	for _, racer := range racers {
		result := racer.Wait()
		require.True(t, result.OK(), "%s", result)
		assert.Contains(t, result.Stdout, cache+"/gojpy/libgojpy-")
	}
	libraries, err := filepath.Glob(filepath.Join(cache, "gojpy", "libgojpy*"))
	require.NoError(t, err)
	require.Len(t, libraries, 1)
	info, err := os.Stat(filepath.Join(cache, "gojpy"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())

	whole, err := os.ReadFile(libraries[0])
	require.NoError(t, err)
	require.NoError(t, os.Remove(libraries[0]))
	require.NoError(t, os.WriteFile(libraries[0], whole[:len(whole)/2], 0o500))
	assert.Equal(t, libraries[0]+"\n", output(t, command))
	mended, err := os.ReadFile(libraries[0])
	require.NoError(t, err)
	assert.True(t, bytes.Equal(whole, mended))
}

func TestLibraryIsNeverUnpackedWhereOthersCanWrite(t *testing.T) {
	t.Parallel()
	cache, temporary := t.TempDir(), t.TempDir()
	open := filepath.Join(cache, "gojpy")
	require.NoError(t, os.Mkdir(open, 0o700))
	require.NoError(t, os.Chmod(open, 0o777))
	fallback := filepath.Join(temporary, "gojpy-"+strconv.Itoa(os.Geteuid()))
	command := evalWith(t, packages(t).Jar, whereLoaded, "XDG_CACHE_HOME="+cache, "TMPDIR="+temporary)
	assert.Contains(t, output(t, command), fallback+"/libgojpy-")

	require.NoError(t, os.RemoveAll(fallback))
	require.NoError(t, os.Symlink(t.TempDir(), fallback))
	refused(t, command, "other users can write to "+open, fallback+" is not a folder that this user owns", "set XDG_CACHE_HOME")
	left, err := os.ReadDir(open)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func refused(t *testing.T, command testenv.Command, parts ...string) {
	t.Helper()
	result := testenv.Run(t, command)
	assert.Equal(t, 1, result.Status, "%s", result)
	for _, part := range parts {
		assert.Contains(t, result.Stderr, part)
	}
	assert.NotRegexp(t, `goroutine \d+|panic:|SIGSEGV|Fatal Python error`, result.Output())
}

func TestJarWithAWrongLibraryIsRefused(t *testing.T) {
	t.Parallel()
	jar, err := zip.OpenReader(packages(t).Jar)
	require.NoError(t, err)
	defer jar.Close()
	var damaged bytes.Buffer
	writer := zip.NewWriter(&damaged)
	for _, entry := range jar.File {
		if strings.HasSuffix(entry.Name, ".so") {
			_, err = writer.Create(entry.Name)
		} else {
			err = writer.Copy(entry)
		}
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "damaged.jar"), damaged.String())
	refused(t, evalWith(t, path, "1", "XDG_CACHE_HOME="+t.TempDir()), "does not match its hash")
}

func TestJarWithoutALibraryNamesBothRemedies(t *testing.T) {
	t.Parallel()
	refused(t, evalWith(t, testenv.Jar(t), "1"), "carries no native library for linux-", "gojpy java", "mage dist")
}

func TestJarRefusesOtherSystems(t *testing.T) {
	t.Parallel()
	for options, system := range map[string]string{
		"'-Dos.name=Windows 11' -Dos.arch=amd64": "Windows 11 on amd64", "-Dos.arch=riscv64": "Linux on riscv64",
	} {
		refused(t, evalWith(t, packages(t).Jar, "1", "JAVA_TOOL_OPTIONS="+options),
			"gojpy: "+system+" is not supported; it needs Linux on x86-64 or arm64")
	}
}

// The loader's refusal is the same in kind as that of musl or of an old glibc.
func TestJarExplainsALibraryThatTheSystemCannotLoad(t *testing.T) {
	t.Parallel()
	var extra bytes.Buffer
	writer := zip.NewWriter(&extra)
	place, library := "org/jpy/native/linux-"+runtime.GOARCH+"/libgojpy.so", "no library"
	for name, text := range map[string]string{place: library, place + ".sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(library)))} {
		entry, err := writer.Create(name)
		require.NoError(t, err)
		_, err = entry.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "extra.jar"), extra.String())
	refused(t, evalWith(t, testenv.Jar(t)+":"+path, "1", "XDG_CACHE_HOME="+t.TempDir()), "glibc 2.28 or newer, and not musl", "too short")
}

func TestOrdinaryJavaReportsBadInput(t *testing.T) {
	t.Parallel()
	jar, empty := packages(t).Jar, t.TempDir()
	refused(t, evalWith(t, jar, "1", "JAVA_TOOL_OPTIONS=-DPyObject.cleanup=eager"), `"eager"`, "init, thread, manual")
	refused(t, evalWith(t, jar, "1", "GOJPY_PYTHON="+empty), empty, "GOJPY_PYTHON")
}

func TestJavasOwnFaultsAndSignalsStillWork(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", `
import org.jpy.*;
public class Faults {
  static String text;
  static int deep(int n) { return deep(n + 1) + 1; }
  static void fault() {
    PyObject.executeCode("import faulthandler; faulthandler.enable()", PyInputMode.SCRIPT);
    try { text.length(); } catch (NullPointerException e) { System.out.println("null"); }
    try { deep(0); } catch (StackOverflowError e) { System.out.println("overflow"); }
  }
  public static void main(String[] args) throws Exception {
    PyLib.startPython();
    fault();
    Thread other = new Thread(Faults::fault);
    other.start();
    other.join();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    PyObject.executeCode("import os, signal; os.kill(os.getpid(), signal.SIGTERM)", PyInputMode.SCRIPT);
    Thread.currentThread().join();
  }
}`)
	result := testenv.Run(t, java(t, nil, "-cp", packages(t).Jar+":"+classes, "Faults"))
	assert.Equal(t, "null\noverflow\nnull\noverflow\nhook\n", result.Stdout, "%s", result)
	assert.Equal(t, 143, result.Status)
	assert.Zero(t, result.Signal)
}

// Go never ends the first of its threads, which in a library is one that any goroutine may be given.
func TestCleanupThreadEndsWithEveryRun(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", `
import org.jpy.*;
public class Runs {
  public static void main(String[] args) throws Exception {
    for (int run = 0; run < 8; run++) {
      PyLib.startPython();
      Thread worker = null;
      while (worker == null) {
        for (Thread t : Thread.getAllStackTraces().keySet()) if (t.getName().equals("PyObject-cleanup")) worker = t;
      }
      PyLib.stopPython();
      worker.join(30_000);
      if (worker.isAlive()) throw new AssertionError("the worker of run " + run + " lives on");
    }
  }
}`)
	output(t, java(t, nil, "-DPyObject.cleanup=thread", "-cp", packages(t).Jar+":"+classes, "Runs"))
}

// serverSource loads Eval twice, each time with a copy of the jar, as a server loads two applications.
const serverSource = `
import java.net.*;
import java.nio.file.Path;
public class Server {
  public static void main(String[] args) throws Exception {
    URL[] urls = {Path.of(args[0]).toUri().toURL(), Path.of(args[1]).toUri().toURL()};
    for (int i = 0; i < 2; i++) {
      ClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
      Thread.currentThread().setContextClassLoader(loader);
      try {
        loader.loadClass("Eval").getMethod("main", String[].class).invoke(null, (Object) new String[] {args[2]});
      } catch (java.lang.reflect.InvocationTargetException e) {
        System.out.println(e.getCause());
      }
    }
  }
}`

func TestJarWorksInOneApplicationsClassLoaderAndRefusesASecond(t *testing.T) {
	t.Parallel()
	const (
		expression = `(jpy := __import__("jpy"), jpy.collect_cycles(), jpy.leak_report(), jpy.get_type("Eval").jclassname,` +
			// A thread of Python's finds it too, by its context loader and as a caller.
			`__import__("concurrent.futures").futures.ThreadPoolExecutor().submit(lambda get: get("java.lang.Class").forName(` +
			`get("java.lang.Thread").currentThread().getContextClassLoader().loadClass("Eval").getName()).getName(), jpy.get_type).result())[-1]`
		refusal = `java.lang.UnsatisfiedLinkError: gojpy: another class loader has loaded gojpy.*\n`
	)
	args := []string{"-cp", testenv.Compile(t, "", serverSource), "Server", packages(t).Jar, testenv.Compile(t, "", evalSource), expression}
	assert.Regexp(t, `^Eval\n`+refusal+`$`, output(t, java(t, nil, args...)))
	// On the Go host the first copy is the command's own.
	assert.Regexp(t, `^(`+refusal+`){2}$`, output(t, testenv.Gojpy(t, append([]string{"java"}, args...)...)))
}

func TestJarStartsWithTheSystemPropertiesOfAParent(t *testing.T) {
	t.Parallel()
	const read = `__import__("jpy").get_type("java.lang.System").getProperty("gojpy.loaded")`
	command := evalWith(t, packages(t).Jar, read)
	command.Env = append(command.Env, "JAVA_TOOL_OPTIONS=-Dgojpy.loaded="+strings.TrimSpace(output(t, command)))
	output(t, command)
}

func TestJarRepackedWithoutFoldersWorks(t *testing.T) {
	t.Parallel()
	jar, err := zip.OpenReader(packages(t).Jar)
	require.NoError(t, err)
	defer jar.Close()
	var repacked bytes.Buffer
	writer := zip.NewWriter(&repacked)
	for _, entry := range jar.File {
		require.NoError(t, writer.Copy(entry))
	}
	class, err := os.ReadFile(filepath.Join(testenv.Compile(t, "", "package com.shop; public class Till {}"), "com/shop/Till.class"))
	require.NoError(t, err)
	entry, err := writer.Create("com/shop/Till.class")
	require.NoError(t, err)
	_, err = entry.Write(class)
	require.NoError(t, errors.Join(err, writer.Close()))
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "all.jar"), repacked.String())
	const imports = `(load := __import__("importlib.util").import_module)("com.shop").Till.jclassname, load("importlib.util").find_spec("com.sho")`
	assert.Equal(t, "('com.shop.Till', None)\n", output(t, evalWith(t, path, imports)))
}

func TestFoldersBeyondASCIIWorkInTheCLocale(t *testing.T) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "zoë")
	env := []string{"HOME=" + home, "XDG_CACHE_HOME", "LC_ALL=C", "TMPDIR=" + t.TempDir()}
	assert.Equal(t, "2\n", output(t, evalWith(t, packages(t).Jar, "1 + 1", env...)))

	// As from the archive: the jar lies beside the command.
	for _, file := range []string{testenv.Binary(t), packages(t).Jar} {
		require.NoError(t, os.MkdirAll(home, 0o700))
		output(t, testenv.Command{Args: []string{"cp", file, home}})
	}
	assert.Equal(t, "1\n", output(t, testenv.Command{Env: env, Args: []string{
		filepath.Join(home, filepath.Base(testenv.Binary(t))), "python", "-c", `import jpy; print(jpy.get_type("java.lang.Math").abs(-1))`,
	}}))
}

func TestAChildOfTheJarIsToldThatItNeedsTheWheel(t *testing.T) {
	t.Parallel()
	command := testenv.Command{Args: []string{testenv.Python(t), "-B", "-c", "import jpy"}, Env: []string{"PYTHONPATH=" + testenv.Path(t, "python")}}
	assert.Contains(t, testenv.Run(t, command).Stderr, "install gojpy's wheel")
}
