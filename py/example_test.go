package py_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/gojpy/gojpy/py"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	check(py.Start(py.Config{}))

	statistics := must(py.Import("statistics"))
	defer statistics.Close()
	median := must(statistics.CallMethod("median", []int{5, 1, 3}))
	defer median.Close()
	fmt.Println(median)
	// Output: 3
}

func ExampleCall() {
	check(py.Start(py.Config{}))

	sorted := must(py.Eval("sorted"))
	defer sorted.Close()
	words := must(py.Call[[]string](sorted, []string{"b", "C", "a"}, py.Keywords{"key": strings.ToLower}))
	fmt.Println(words)
	// Output: [a b C]
}

func ExampleObject_Decode() {
	check(py.Start(py.Config{}))

	fraction := must(py.Eval("__import__('fractions').Fraction(6, 8)"))
	defer fraction.Close()
	var parts struct {
		Top    int `py:"numerator"`
		Bottom int `py:"denominator"`
	}
	check(fraction.Decode(&parts))
	fmt.Printf("%+v\n", parts)
	// Output: {Top:3 Bottom:4}
}

func ExampleError() {
	check(py.Start(py.Config{}))

	_, err := py.Eval("{}['port']")
	if exception, ok := errors.AsType[*py.Error](err); ok {
		fmt.Println(exception.Type, exception.Message)
	}
	// Output: KeyError 'port'
}

func ExampleHold() {
	check(py.Start(py.Config{}))

	square := must(py.Eval("lambda n: n * n"))
	defer square.Close()
	sum := 0
	check(py.Hold(func(*py.GIL) error {
		for n := range 100 {
			sum += must(py.Call[int](square, n))
		}
		return nil
	}))
	fmt.Println(sum)
	// Output: 328350
}

func ExampleHoldContext() {
	check(py.Start(py.Config{}))

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	err := py.HoldContext(ctx, func(*py.GIL) error { return py.Exec("while True: pass") })
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleView() {
	check(py.Start(py.Config{}))

	numbers := must(py.Eval("__import__('array').array('d', [1, 2, 3])"))
	defer numbers.Close()
	check(py.View(numbers, true, func(items []float64) error {
		for i := range items {
			items[i] *= 10
		}
		return nil
	}))
	fmt.Println(numbers)
	// Output: array('d', [10.0, 20.0, 30.0])
}

func ExampleScope() {
	check(py.Start(py.Config{}))

	var sum *py.Object
	check(py.Scope(func(s *py.Handles) error {
		fractions := must(py.Import("fractions"))
		third := must(fractions.CallMethod("Fraction", 1, 3))
		sum = s.Keep(must(third.CallMethod("__add__", third)))
		return nil
	}))
	defer sum.Close()
	fmt.Println(sum)
	// Output: 2/3
}

func ExampleCallContext() {
	check(py.Start(py.Config{Timedeltas: true}))

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	later := must(py.Eval("lambda when, by: when + 2 * by"))
	defer later.Close()
	fmt.Println(must(py.CallContext[time.Time](ctx, later, time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), time.Hour)))
	// Output: 2020-01-02 02:00:00 +0000 UTC
}

func ExampleItems() {
	check(py.Start(py.Config{}))

	squares := must(py.Eval("(n * n for n in range(1, 4))"))
	defer squares.Close()
	for square, err := range py.Items[int](squares) {
		fmt.Println(square, err)
	}
	// Output:
	// 1 <nil>
	// 4 <nil>
	// 9 <nil>
}

func ExampleObject_MarshalJSON() {
	check(py.Start(py.Config{}))

	day := must(py.Eval("__import__('datetime').date(2020, 1, 2)"))
	defer day.Close()
	fmt.Println(string(must(json.Marshal(map[string]any{"day": day}))))
	// Output: {"day":"2020-01-02"}
}
