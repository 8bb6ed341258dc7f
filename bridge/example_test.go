package bridge_test

import (
	"fmt"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func Example() {
	must(bridge.Start(bridge.Config{}))

	words := must(jvm.New("java.util.TreeSet", []string{"pear", "fig", "pear"}))
	defer words.Close()
	wrapper := must(bridge.ToPython(words))
	defer wrapper.Close()
	join := must(py.Eval("', '.join"))
	defer join.Close()
	fmt.Println(must(py.Call[string](join, wrapper)))
	// Output: fig, pear
}

func ExampleToJava() {
	must(bridge.Start(bridge.Config{}))

	fraction := must(py.Eval("__import__('fractions').Fraction(6, 8)"))
	defer fraction.Close()
	handle := must(bridge.ToJava(fraction)) // an org.jpy.PyObject
	defer handle.Close()
	fmt.Println(must(jvm.Call[string](handle, "repr")))
	// Output: Fraction(3, 4)
}

func ExampleStats() {
	must(bridge.Start(bridge.Config{}))

	before := bridge.Stats()
	must(py.Eval("[]")).Close()
	fmt.Println(bridge.Stats().Closed - before.Closed)
	// Output: 1
}

func ExampleCollectCycles() {
	must(bridge.Start(bridge.Config{}))

	check(py.Exec(`
import jpy
class Owner: pass
owner = Owner()
owner.items = jpy.get_type("java.util.ArrayList")()
owner.items.add(jpy.convert(owner, "org.jpy.PyObject"))
del owner`))
	fmt.Println(must(bridge.CollectCycles()).Handles)
	// Output: 1
}
