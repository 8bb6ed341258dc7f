package jvm_test

import (
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

const smallHeap = 64 << 20

// allocator starts a JVM with a small heap, and returns a function that makes a buffer in it.
func allocator(t *testing.T, options ...string) func(size int) *jvm.Object {
	t.Helper()
	debug.SetGCPercent(-1) // as in a program whose own heap is large
	start(t, append(options, "-Xmx64m")...)
	allocate := method(t, "java.nio.ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;")
	return func(size int) *jvm.Object {
		buffer, err := allocate.Call(jvm.Of(int32(size)))
		assert.NoError(t, err)
		return buffer.Object()
	}
}

// fill makes several heaps' worth of buffers.
func fill(t *testing.T, goroutines, size int, use func(size int)) {
	t.Helper()
	var all sync.WaitGroup
	for range goroutines {
		all.Go(func() {
			for made := 0; made < 4*smallHeap/goroutines && !t.Failed(); made += size {
				use(size)
			}
		})
	}
	all.Wait()
}

func forcedGoCollections() uint32 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.NumForcedGC
}

func TestDroppedObjectsDoNotFillJavasHeap(t *testing.T) {
	for _, collector := range []string{"G1", "Serial"} {
		t.Run(collector, func(t *testing.T) {
			testenv.InChild(t, func() {
				allocate := allocator(t, "-XX:+Use"+collector+"GC")
				kept := allocate(100)
				drop := func(size int) { allocate(size) }
				fill(t, 1, 4<<20, drop)
				fill(t, 1, 4<<10, drop)
				fill(t, 4, 1<<20, drop)
				fill(t, 4, 4<<10, drop)
				fill(t, 1, 1<<20, func(size int) {
					assert.NoError(t, allocate(10).Close())
					allocate(size)
				})
				assert.Equal(t, 100, call[int](t, kept, "capacity", "()I"))
			})
		})
	}
}

func TestClosedObjectsAndJavasOwnGrowthForceNoGoCollection(t *testing.T) {
	testenv.InChild(t, func() {
		allocate, before := allocator(t), forcedGoCollections()
		list := create(t, "java.util.ArrayList", "()V")
		fill(t, 1, 4<<20, func(size int) { assert.NoError(t, allocate(size).Close()) })
		for range smallHeap * 3 / 4 / (64 << 10) {
			buffer := allocate(64 << 10)
			call[bool](t, list, "add", "("+object+")Z", buffer)
			assert.NoError(t, buffer.Close())
		}
		assert.Equal(t, before, forcedGoCollections())
	})
}

func TestKeptObjectsForceFewGoCollections(t *testing.T) {
	testenv.InChild(t, func() {
		allocate, before := allocator(t, "-XX:+UseSerialGC", "-Xmn40m"), forcedGoCollections()
		var kept []*jvm.Object
		for range 4 {
			fill(t, 1, 256<<10, func(size int) {
				assert.NoError(t, allocate(size).Close())
				kept = append(kept, allocate(10))
			})
		}
		assert.LessOrEqual(t, forcedGoCollections()-before, uint32(3))
		runtime.KeepAlive(kept)
	})
}
