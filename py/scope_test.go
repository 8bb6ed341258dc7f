package py_test

import (
	"io"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func named(t *testing.T, name string) *py.Object {
	t.Helper()
	o, err := py.Eval("Counted('" + name + "')")
	assert.NoError(t, err)
	return o
}

func dead(t *testing.T) string {
	t.Helper()
	return value[string](t, "' '.join(Counted.deaths)")
}

func scope(t *testing.T, f func(*py.Handles)) {
	t.Helper()
	assert.NoError(t, py.Scope(func(s *py.Handles) error {
		f(s)
		return nil
	}))
}

func TestScopesNestAndAKeptObjectLeavesThemAll(t *testing.T) {
	testenv.InChild(t, func() {
		for _, name := range strategy.Plain() {
			start(t, "PyObject.cleanup", string(name))
			var kept, lost *py.Object
			scope(t, func(*py.Handles) {
				lost = named(t, "outer")
				scope(t, func(s *py.Handles) {
					named(t, "first")
					kept = s.Keep(s.Keep(named(t, "kept")))
					named(t, "closed").Close()
					named(t, "last")
					assert.Nil(t, s.Keep(nil))
				})
				assert.Equal(t, "closed last first", dead(t))
				named(t, "later")
			})
			assert.Equal(t, "closed last first later outer", dead(t))
			assert.ErrorIs(t, lost.Decode(new(any)), py.ErrClosed)
			assert.NoError(t, kept.SetAttr("name", "still-kept"))
			kept.Close()
			assert.Contains(t, dead(t), "still-kept")
			require.NoError(t, py.Stop())
		}
	})
}

func TestAScopeClosesHoweverItEnds(t *testing.T) {
	start(t)
	assert.Equal(t, io.EOF, py.Scope(func(*py.Handles) error {
		named(t, "error")
		return io.EOF
	}))
	assert.Panics(t, func() {
		scope(t, func(*py.Handles) {
			named(t, "panic")
			panic("boom")
		})
	})
	var ended sync.WaitGroup
	ended.Go(func() {
		scope(t, func(*py.Handles) {
			named(t, "exit")
			runtime.Goexit()
		})
	})
	ended.Wait()
	assert.Equal(t, "error panic exit", dead(t))
}

func TestAScopeLeavesAloneWhatOthersMade(t *testing.T) {
	start(t)
	var stored []*py.Object
	err := py.Scope(func(*py.Handles) error {
		apply[any](t, "lambda f: f(Counted('argument'))", func(argument *py.Object) {
			scope(t, func(*py.Handles) { named(t, "inner") })
			stored = append(stored, argument, named(t, "stored"))
		})
		var other sync.WaitGroup
		other.Go(func() { stored = append(stored, named(t, "goroutine")) })
		other.Wait()
		assert.NoError(t, py.Hold(func(g *py.GIL) error {
			named(t, "held")
			return g.Drop(func() { named(t, "dropped") })
		}))
		return py.Exec("raise KeyError('why')")
	})
	assert.Equal(t, "'why'", caught(t, err, "KeyError", "why").Value.String())
	assert.Equal(t, "inner dropped held", dead(t))
	for _, o := range stored {
		assert.NoError(t, o.SetAttr("name", "open"))
		o.Close()
	}
}

func TestAKeptObjectMayBeDropped(t *testing.T) {
	testenv.InChild(t, func() {
		start(t, "PyObject.cleanup", "manual")
		scope(t, func(s *py.Handles) { s.Keep(named(t, "kept")) })
		awaitNoticed(t, 1)
		assert.Equal(t, 1, py.Cleanup())
		assert.Equal(t, "kept", dead(t))
	})
}

func TestAScopeMayOutliveTheInterpreter(t *testing.T) {
	testenv.InChild(t, func() {
		scope(t, func(*py.Handles) {
			start(t)
			named(t, "stale")
			require.NoError(t, py.Stop())
			start(t)
			named(t, "fresh")
		})
		assert.Equal(t, "fresh", dead(t))
	})
}

func TestAScopeAndOtherGoroutinesReleaseEachObjectOnce(t *testing.T) {
	start(t)
	const objects = 500
	var closers sync.WaitGroup
	scope(t, func(s *py.Handles) {
		for i := range objects {
			o := named(t, "shared")
			closers.Go(o.Close)
			if i%2 == 0 {
				s.Keep(o)
			}
		}
	})
	closers.Wait()
	assert.Equal(t, objects, deaths(t))
}

// BenchmarkHandle makes and ends handles, a hundred to a scope.
func BenchmarkHandle(b *testing.B) {
	require.NoError(b, py.Start(py.Config{}))
	const batch = 100
	some := func(end func(*py.Object)) error {
		for range batch {
			o, err := py.From(nil)
			if err != nil {
				return err
			}
			end(o)
		}
		return nil
	}
	measure := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, work())
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batch), "ns/handle")
		})
	}
	measure("Close", func() error { return some((*py.Object).Close) })
	measure("Scope", func() error { return py.Scope(func(*py.Handles) error { return some(func(*py.Object) {}) }) })
}
