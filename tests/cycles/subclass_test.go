package cycles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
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
