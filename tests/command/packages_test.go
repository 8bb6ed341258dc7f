package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// shop returns a folder of classes in packages that no domain of Java's begins.
func shop(t *testing.T) string {
	dir := t.TempDir()
	var files []string
	for name, source := range map[string]string{
		"Cart": `package shop.in;
			import java.util.*;
			public class Cart<T> extends Base implements Iterable<T> {
			  public static final int MOST = 3;
			  public String str;
			  public enum State { OPEN, None }
			  public static class Line<T> extends Cart<T> {}
			  public static class Bill { public List<Tax> taxes; }
			  public static class Tax {}
			  private final List<T> items = new ArrayList<>();
			  public Cart<T> add(T item) { items.add(item); return this; }
			  public Cart<T> from(Collection<? extends T> all) { items.addAll(all); return this; }
			  public <R> List<R> map(java.util.function.Function<? super T, ? extends R> f) { return items.stream().<R>map(f).toList(); }
			  public static String due(java.time.LocalDate day, State state, int... days) { return "" + day; }
			  public static int twice(int n) { return 2 * n; }
			  public static String twice(String s) { return s + s; }
			  public Iterator<T> iterator() { return items.iterator(); }
			}
			class Base { public double total() { return 1.5; } }`,
		"Bomb": `package shop.in; public class Bomb { static { if (true) throw new IllegalStateException("initialised"); } }`,
		"Wire": `package io.wire; public class Wire {}`,
	} {
		files = append(files, filepath.Join(dir, name+".java"))
		testenv.WriteFile(t, files[len(files)-1], source)
	}
	classes := filepath.Join(dir, "classes")
	require.NoError(t, toolchain.Javac(classes, classes, files))
	require.NoError(t, os.Mkdir(filepath.Join(classes, "pictures"), 0o755))
	return classes
}

const shopping = `
import asyncio, datetime
import jpy
from io_.wire import Wire
from java.io import IOException, StringReader
from java.util import HashMap
from java.util.concurrent import CompletableFuture
from shop.in_ import Cart

cart: Cart[str] = Cart[str]().add("a").from_(["bc"])
lengths: list[int] = list(cart.map(lambda word: len(word)))
ages: HashMap[str, int] = HashMap({"Ada": 36})
async def later() -> str:
    return await CompletableFuture.completedFuture("x")
try:
    with StringReader("t") as reader:
        reader.read()
except IOException as error:
    error.getMessage().upper()
print(lengths, cart.total() + Cart.MOST + Cart.twice(1) + ages["Ada"], Cart.twice("a").upper(), asyncio.run(later()),
      Cart.due(datetime.date(2020, 1, 2), Cart.State.None_, 1, 2), Wire.jclassname, jpy.has_jvm())
`

func TestAnyPackageIsImportedAndListed(t *testing.T) {
	t.Parallel()
	classes := shop(t)
	jar := filepath.Join(t.TempDir(), "shop.jar")
	require.NoError(t, toolchain.JDKTool("jar", "cf", jar, "-C", classes, "."))
	const script = `
import importlib.util, jpy
for _ in "before", "after":
    assert importlib.util.find_spec("pictures") is importlib.util.find_spec("no_such_module") is None
    import shop.in_
    assert jpy.has_jvm() == (_ == "after")
    assert [name for name in dir(shop.in_) if name[0] != "_"] == ["Bomb", "Cart"]
`
	for _, path := range []string{classes, jar} {
		assert.Equal(t, "[1, 2] 42.5 AA x 2020-01-02 io.wire.Wire True\n", succeeded(t, gojpy(t, nil, "python", "-cp", path, "-c", script+shopping)))
	}
	// Python takes the folders for packages of its own.
	beside := gojpy(t, []string{"PYTHONPATH=" + classes}, "python", "-cp", classes, "-c", `
import jpy, importlib
print(getattr(__import__("shop.in", fromlist=["Cart"]), "Cart").MOST)
try:
    importlib.import_module("shop.in.Bomb")
except ImportError as error:
    print(error)`)
	assert.Regexp(t, "^3\nthe Java class 'shop.in.Bomb' cannot be loaded: .*InInitializerError", succeeded(t, beside))
}

func TestMypyAcceptsTheStubsAndFindsMistakes(t *testing.T) {
	t.Parallel()
	linters, err := toolchain.PythonLinters()
	require.NoError(t, err)
	classes, dir := shop(t), t.TempDir()
	out := filepath.Join(dir, "typings")
	succeeded(t, gojpy(t, nil, "stubs", "shop", "-cp", classes, "--out", out))
	succeeded(t, gojpy(t, nil, "stubs", "-cp", classes, "--out="+out, "io.wire", "java.io.*", "java.util"))

	mistakes := []string{"cart.add(1)", "Cart.twice(1).upper()", "cart.empty()", "from shop.in_ import Basket", "cart.map(lambda word: word + 1)"}
	testenv.WriteFile(t, filepath.Join(dir, "app.py"), shopping+strings.Join(mistakes, "  # type: ignore\n")+"  # type: ignore\n")
	// In strict mode, a comment that ignores nothing is an error.
	check := child.Command{Args: []string{filepath.Join(linters, "mypy"), "--strict", "app.py"}, Dir: dir, Env: []string{"MYPYPATH=" + out}, Limit: toolchain.Limit}
	assert.Contains(t, succeeded(t, testenv.MustRun(t, check)), "Success")
}

func TestStubsRefuseWhatWouldLoseOrMislead(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	own := filepath.Join(out, "java", "lang", "__init__.pyi")
	require.NoError(t, os.MkdirAll(filepath.Dir(own), 0o755))
	testenv.WriteFile(t, own, "mine")
	refused(t, gojpy(t, nil, "stubs", "--out", out, "java.sql"), own, "nothing was written")
	refused(t, gojpy(t, nil, "stubs", "--out", out, "org.absent"), `"org.absent"`, "-cp")
	refused(t, gojpy(t, nil, "stubs", "--out"), "--out")
	refused(t, gojpy(t, nil, "stubs"), "name a package")
	assert.NoFileExists(t, filepath.Join(out, "java", "__init__.pyi"))
}
