package jvm_test

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	must(jvm.Start(jvm.Config{}))

	sorted := must(jvm.New("java.util.TreeMap", map[string]int{"pear": 2, "apple": 5}))
	defer sorted.Close()
	fmt.Println(must(jvm.Call[string](sorted, "firstKey")))
	// Output: apple
}

func ExampleCall() {
	must(jvm.Start(jvm.Config{}))

	fmt.Println(must(jvm.Call[string]("java.lang.String", "format", "%s has %x", "Ada", 255)))
	fmt.Println(must(jvm.Call[time.Duration]("java.time.Duration", "parse", "PT90S")))
	fmt.Println(must(jvm.Call[string]("java.lang.String", "valueOf(char)", 65)))
	// Output:
	// Ada has ff
	// 1m30s
	// A
}

func ExampleCallContext() {
	must(jvm.Start(jvm.Config{}))

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := jvm.CallContext[any](ctx, "java.lang.Thread", "sleep", 60_000)
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleVM_FrameContext() {
	vm := must(jvm.Start(jvm.Config{}))

	queue := must(jvm.New("java.util.concurrent.LinkedBlockingQueue", []string{"job"}))
	defer queue.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	err := vm.FrameContext(ctx, func(*jvm.Frame) error {
		for {
			if _, err := jvm.Call[string](queue, "take"); err != nil {
				return err
			}
		}
	})
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleNew() {
	must(jvm.Start(jvm.Config{}))

	price := must(jvm.New("java.math.BigDecimal", "1.10"))
	defer price.Close()
	fmt.Println(must(jvm.Call[int](price, "scale")))
	// Output: 2
}

func ExampleGet() {
	must(jvm.Start(jvm.Config{}))

	fmt.Println(must(jvm.Get[int]("java.lang.Short", "MAX_VALUE")))
	// Output: 32767
}

func ExampleSet() {
	must(jvm.Start(jvm.Config{}))

	failure := must(jvm.New("java.io.InterruptedIOException"))
	defer failure.Close()
	check(jvm.Set(failure, "bytesTransferred", 12))
	fmt.Println(must(jvm.Get[int](failure, "bytesTransferred")))
	// Output: 12
}

func ExampleBindStruct() {
	must(jvm.Start(jvm.Config{}))

	var pattern struct {
		Compile func(regex string) (*jvm.Object, error)
		Split   func(pattern *jvm.Object, text string) ([]string, error)
	}
	check(jvm.BindStruct("java.util.regex.Pattern", &pattern))
	digits := must(pattern.Compile(`\d+`))
	defer digits.Close()
	fmt.Println(must(pattern.Split(digits, "a1b22c")))
	// Output: [a b c]
}

func ExampleItems() {
	must(jvm.Start(jvm.Config{}))

	words := must(jvm.New("java.util.Scanner", "one two"))
	defer words.Close()
	for word, err := range jvm.Items[string](words) {
		fmt.Println(word, err)
	}
	// Output:
	// one <nil>
	// two <nil>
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
	fmt.Println(must(jvm.Call[string]("java.util.Collections", "max", []string{"fig", "banana", "pear"}, byLength)))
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
	must(jvm.Start(jvm.Config{}))

	_, err := jvm.Call[int]("java.lang.Integer", "parseInt", "ten")
	if exception, ok := errors.AsType[*jvm.Exception](err); ok {
		fmt.Println(exception.Class)
	}
	// Output: java.lang.NumberFormatException
}

func ExampleView() {
	must(jvm.Start(jvm.Config{}))

	buffer := must(jvm.Call[*jvm.Object]("java.nio.ByteBuffer", "allocateDirect", 2))
	defer buffer.Close()
	check(jvm.View(buffer, func(data []byte) error {
		copy(data, []byte{1, 2})
		return nil
	}))
	fmt.Println(must(jvm.Call[int](buffer, "getShort")))
	// Output: 258
}
