package leaks_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

const watched = `
import jpy, pytest

pytest_plugins = ["jpy.testing"]
pytestmark = pytest.mark.usefixtures("no_leaks")
SEEN = []

def new(name="java.util.ArrayList"): return jpy.get_type(name)()

@pytest.fixture(scope="module")
def shared(): return new()

@pytest.fixture
def rows(): return [new()]

def test_drops_and_uses_fixtures(rows, shared):
    rows.append(new())
    shared.add(jpy.get_type("java.util.concurrent.TimeUnit").DAYS)
    new().add(jpy.convert([], "org.jpy.PyObject"))

def test_catches_and_imports():
    from java.util import HashMap
    with pytest.raises(RuntimeError): new().get(1)
    assert list(HashMap().keySet()) == []

def test_keeps_a_wrapper(): SEEN.append(new())

def test_swaps_an_older_one(): SEEN[0] = new("java.util.HashMap")

def test_keeps_a_handle(shared): shared.add(jpy.convert(set(), "org.jpy.PyObject"))

def test_fails_by_itself():
    held = new()
    assert held.size() == 1
`

func TestThePytestFixtureFailsExactlyTheTestsThatLeak(t *testing.T) {
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "test_watched.py"), watched)
	command := testenv.Gojpy(t, "python", "-J-Xcheck:jni", "-J"+testenv.NoticesApart, "-m", "pytest", "-q", "-p", "no:cacheprovider", file)
	command.Env = []string{"GOJPY_PYTHON=" + testenv.Python(t)}
	result := testenv.Run(t, command)
	assert.Equal(t, 1, result.Status)
	assert.Contains(t, result.Stdout, "1 failed, 5 passed, 3 errors")
	assert.Regexp(t, `test_keeps_a_wrapper _+\nthe test left 1 wrapper alive\n(.*\n){5} +global test_watched.SEEN\[…\] ⇒ ArrayList\n`, result.Stdout)
	assert.Regexp(t, `test_swaps_an_older_one _+\nthe test left 1 wrapper alive\n(.*\n){5} +global test_watched.SEEN\[…\] ⇒ HashMap\n`, result.Stdout)
	assert.Regexp(t, `test_keeps_a_handle _+\nthe test left 1 handle alive\n(.*\n){4}.*cached_result\[…\] ⇒ ArrayList\[…\] ⇒ set\n`, result.Stdout)
}
