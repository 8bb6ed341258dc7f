package stress

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/py"
)

// goOperations are what Go performs in the stress run. They panic if anything goes wrong.
var goOperations = map[string]func(w *world, number int){
	"scalars": func(w *world, number int) {
		text := strings.Repeat("aé\x00😀", number/3)
		expect(text, call[string](w, "echo", text))
		expect(int64(2*number), w.java("twice", "(I)I", number).Int())
	},
	"close": func(w *world, number int) {
		token := w.token(number)
		defer token.Close()
		sum := must(token.CallMethod("plus", 1))
		defer sum.Close()
		expect(fmt.Sprint(number+1), sum.String())
	},
	"abandon": func(w *world, number int) {
		expect(number+1, must(py.Call[int](must(w.token(number).Attr("plus")), 1)))
		must(w.vm.New("java.lang.StringBuilder", "(I)V", number))
	},
	"hand over": func(w *world, number int) {
		token := w.token(number)
		back := must(bridge.ToPython(must(bridge.ToJava(token))))
		expect(token.String(), back.String())
	},
	"callbacks": func(w *world, number int) {
		inPython := func(n int) int { return call[int](w, "echo", n) }
		inJava := func(n int) int { return int(w.java("applyOnPool", applySignature, inPython, n).Int()) }
		expect(number, call[int](w, "apply", inJava, number))
	},
	"errors": func(w *world, number int) {
		_, err := w.mix.CallMethod("fail", w.token(number))
		expect(true, strings.Contains(fmt.Sprint(err), fmt.Sprint("ValueError: ", number)))
		own := errors.New("own")
		_, err = w.mix.CallMethod("apply", func(int) error { return own }, number)
		expect(true, errors.Is(err, own))
	},
	"panics": func(w *world, number int) {
		crash := func(int) int { return *nowhere }
		_, err := w.mix.CallMethod("apply", crash, number)
		expect(true, strings.Contains(fmt.Sprint(err), "nil pointer"))
		_, err = w.vm.CallStatic("Mix", "apply", applySignature, crash, number)
		expect(true, strings.Contains(fmt.Sprint(err), "nil pointer"))
	},
	"holding": func(w *world, number int) {
		check(py.Hold(func(*py.GIL) error {
			expect(number, call[int](w, "echo", number))
			return nil
		}))
	},
	"thread": func(w *world, number int) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			runtime.LockOSThread() // for good: the thread ends with the goroutine
			expect(int64(number%3), w.java("descend", "(IZ)I", number%3, false).Int())
		}()
		<-done
	},
	"collect": func(_ *world, number int) {
		if number < 20 {
			runtime.GC()
		}
	},
}

const applySignature = "(Ljava/util/function/IntUnaryOperator;I)I"

var nowhere *int

func goNames() []string { return slices.Sorted(maps.Keys(goOperations)) }

// runGo performs the named operation, or without a name a random choice, count times.
func (w *world) runGo(name string, seed int64, count int) {
	chance, names := rand.New(rand.NewPCG(uint64(seed), 0)), goNames()
	if name != "" {
		names = []string{name}
	}
	for range count {
		goOperations[names[chance.IntN(len(names))]](w, chance.IntN(1000))
	}
}

func (w *world) token(number int) *py.Object {
	return must(w.mix.CallMethod([]string{"Token", "Talker"}[number%2], number, 16*number))
}

func expect[T comparable](wanted, got T) {
	if wanted != got {
		panic(fmt.Sprintf("expected %v, got %v", wanted, got))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
