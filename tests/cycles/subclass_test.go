package cycles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

const instances = `
import sys, weakref
class Task(jpy.get_type("java.lang.Runnable")):
    def __init__(self, number): self.log = [number]
    def run(self): self.log.append("ran")
def wait_until(done):
    while not done(): time.sleep(0.01)
unused, held = sys.getrefcount(Task), jpy.get_type("java.util.ArrayList")()
for number in range(300):
    held.add(Task(number))
    Task(-1)
wait_until(lambda: sys.getrefcount(Task) == unused + 300)
System.gc()
jpy.get_type("java.lang.Thread")(held[7]).run()
print([task.log for task in held] == [[n, "ran"] if n == 7 else [n] for n in range(300)])
watched = weakref.ref(held[0])
held.clear()
wait_until(lambda: sys.getrefcount(Task) == unused)
print(watched())
`

func TestInstancesOfSubclassesLastWhileJavaHoldsThemAndThenGoUnasked(t *testing.T) {
	// The budget lets a busy machine force the collections too.
	assert.Equal(t, "True\nNone\n", python(t, nil, instances, "-Dgojpy.pause_millis=10000").Stdout)
}

const restarting = `
import java.util.function.Supplier;
import org.jpy.*;
public class Restarting {
  public static void main(String[] args) {
    Supplier<?> older = null;
    for (int run = 0; run < 2; run++) {
      PyLib.startPython();
      PyObject.executeCode("import jpy\nfrom java.util.function import Supplier\nclass Run(Supplier):\n  def get(self): return " + run, PyInputMode.SCRIPT);
      Supplier<?> made = (Supplier<?>) PyObject.executeCode("Run()", PyInputMode.EXPRESSION).getObjectValue();
      System.out.println(made.get());
      try {
        if (older != null) older.get();
      } catch (IllegalStateException e) {
        System.out.println(e.getMessage());
      }
      older = made;
      PyLib.stopPython();
    }
  }
}`

func TestSubclassesWorkAfterARestartAndOlderInstancesAreStale(t *testing.T) {
	command := testenv.Gojpy(t, "java", "-cp", testenv.Compile(t, "", restarting), "Restarting")
	assert.Regexp(t, `^0\n1\nstale PyObject.*\n$`, testenv.MustRun(t, command).Stdout)
}
