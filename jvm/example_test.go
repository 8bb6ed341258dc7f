package jvm_test

import (
	"errors"
	"fmt"

	"github.com/gojpy/gojpy/jvm"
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
	vm := must(jvm.Start(jvm.Config{}))

	sorted := must(vm.New("java.util.TreeMap", "(Ljava/util/Map;)V", map[string]int{"pear": 2, "apple": 5}))
	defer sorted.Close()
	fmt.Println(must(jvm.As[string](sorted.Call("firstKey", "()Ljava/lang/Object;"))))
	// Output: apple
}

func ExampleVM_Method() {
	vm := must(jvm.Start(jvm.Config{}))

	hypot := must(vm.Method("java.lang.Math", "hypot", "(DD)D"))
	fmt.Println(must(hypot.Call(jvm.Of(3.0), jvm.Of(4.0))).Float())
	// Output: 5
}

func ExampleVM_Frame() {
	vm := must(jvm.Start(jvm.Config{}))

	var power *jvm.Object
	check(vm.Frame(func(f *jvm.Frame) (err error) {
		two := must(f.StaticField("java.math.BigInteger", "TWO", "Ljava/math/BigInteger;"))
		power, err = f.Promote(must(f.Call(two, "pow", "(I)Ljava/math/BigInteger;", 70)))
		return err
	}))
	defer power.Close()
	fmt.Println(power)
	// Output: 1180591620717411303424
}

func ExampleVM_Implement() {
	vm := must(jvm.Start(jvm.Config{}))

	byLength := must(vm.Implement("java.util.Comparator", func(a, b string) int { return len(a) - len(b) }))
	defer byLength.Close()
	fmt.Println(must(jvm.As[string](vm.CallStatic("java.util.Collections", "max",
		"(Ljava/util/Collection;Ljava/util/Comparator;)Ljava/lang/Object;", []string{"fig", "banana", "pear"}, byLength))))
	// Output: banana
}

func ExampleValue_Decode() {
	vm := must(jvm.Start(jvm.Config{}))

	entries := must(vm.CallStatic("java.util.Map", "of", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/util/Map;", "ports", []int{80, 443}))
	defer entries.Object().Close()
	var server struct{ Ports []uint16 }
	check(entries.Decode(&server))
	fmt.Printf("%+v\n", server)
	// Output: {Ports:[80 443]}
}

func ExampleException() {
	vm := must(jvm.Start(jvm.Config{}))

	_, err := vm.CallStatic("java.lang.Integer", "parseInt", "(Ljava/lang/String;)I", "ten")
	if exception, ok := errors.AsType[*jvm.Exception](err); ok {
		fmt.Println(exception.Class)
	}
	// Output: java.lang.NumberFormatException
}

func ExampleView() {
	vm := must(jvm.Start(jvm.Config{}))

	buffer := must(vm.CallStatic("java.nio.ByteBuffer", "allocateDirect", "(I)Ljava/nio/ByteBuffer;", 2)).Object()
	defer buffer.Close()
	check(jvm.View(buffer, func(data []byte) error {
		copy(data, []byte{1, 2})
		return nil
	}))
	fmt.Println(must(buffer.Call("getShort", "()S")).Int())
	// Output: 258
}
