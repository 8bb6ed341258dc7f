package faults

import (
	"testing"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func script(t *testing.T, code string) testenv.Command {
	t.Helper()
	t.Parallel()
	return testenv.Gojpy(t, "python", "-c", code)
}

func TestAHandleReturnedDuringFinalisationKeepsItsCount(t *testing.T) {
	expect(t, script(t, `
import jpy, os, sys
item = object()
items = jpy.get_type("java.util.ArrayList")()
items.add(jpy.convert(item, "org.jpy.PyObject"))
class Late:
    def __del__(self, items=items, item=item, count=sys.getrefcount, write=os.write):
        before = count(item)
        items.get(0)
        write(1, b"> changed by %d\n" % (count(item) - before))
late = Late()`), 0, "changed by 0")
}

func TestDestroyingTheJVMUnderOtherThreadsGivesThemErrors(t *testing.T) {
	expect(t, script(t, `
import jpy, threading
List = jpy.get_type("java.util.ArrayList")
busy = threading.Barrier(7)
def work(use):
    use()
    busy.wait()
    try:
        while True: use()
    except RuntimeError: pass
for use in [List, lambda: List().iterator(), lambda: jpy.array("java.lang.String", ["a"])] * 2:
    threading.Thread(target=work, args=(use,), daemon=True).start()
busy.wait()
jpy.destroy_jvm()
print("> destroyed", jpy.has_jvm())`), 0, "destroyed False")
}

func TestHaltRunsNoExitHandler(t *testing.T) {
	expect(t, script(t, `
import atexit, jpy
atexit.register(print, "> exit handler", flush=True)
jpy.get_type("java.lang.Runtime").getRuntime().halt(5)`), 5)
}

func TestAnAsyncGeneratorCanBeClosedAfterTheEventLoopHasStopped(t *testing.T) {
	expect(t, script(t, `
import atexit, jpy
@atexit.register  # before the loop's own handler, so it runs after that
def last():
    items.close()
    print("> closed")
async def numbers(): yield 1
items = jpy.convert(numbers, "java.lang.Iterable").iterator()`), 0, "closed")
}
