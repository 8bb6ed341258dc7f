package interop

import (
	"bytes"
	"slices"
	"sync"

	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
)

// arrayCopies is the memory through which one wrapper has shown its Java array.
//
// It lives as long as the wrapper, because some consumers, such as numpy.ndarray, release their view at once
// and go on using the memory. A copy that no view holds serves the next, so there are only as many as were
// ever held at once.
type arrayCopies struct {
	sync.Mutex // nothing under it needs the GIL
	letter     byte
	copies     []arrayCopy
}

type arrayCopy struct {
	memory   []byte
	original []byte // what Java last had, once the memory has been lent for writing
	lent     bool
}

// lend returns a fresh copy, or nil if there is no memory.
func (a *arrayCopies) lend(env jni.Env, array jni.Ref, writable bool) (index int, memory []byte) {
	a.takeBack(env, array, -1)
	a.Lock()
	defer a.Unlock()
	length := env.ArrayLength(array)
	size := length * rules.SizeOf(a.letter)
	if index = slices.IndexFunc(a.copies, func(c arrayCopy) bool { return !c.lent }); index < 0 {
		if memory = platform.Allocate(size); memory == nil {
			return 0, nil
		}
		index, a.copies = len(a.copies), append(a.copies, arrayCopy{memory: memory})
	}
	c := &a.copies[index]
	if writable && c.original == nil {
		if c.original = platform.Allocate(size); c.original == nil {
			return 0, nil
		}
	}
	env.GetRegion(a.letter, array, 0, length, address(c.memory))
	copy(c.original, c.memory)
	c.lent = true
	return index, c.memory
}

// takeBack ends a loan, and stores the items that were written. Index -1 does so for all that have ended before.
func (a *arrayCopies) takeBack(env jni.Env, array jni.Ref, index int) {
	a.Lock()
	defer a.Unlock()
	size := rules.SizeOf(a.letter)
	for i := range a.copies {
		c := &a.copies[i]
		if i != index && (index >= 0 || c.lent) {
			continue
		}
		if c.lent = false; c.original == nil || bytes.Equal(c.memory, c.original) {
			continue
		}
		eachChunk(env, array, a.letter, func(at int, now []byte) {
			if written, original := c.memory[at:][:len(now)], c.original[at:][:len(now)]; !bytes.Equal(written, original) {
				rules.Merge(now, written, original, size)
				copy(original, written)
				env.SetRegion(a.letter, array, at/size, len(now)/size, address(now))
			}
		})
	}
}

func (a *arrayCopies) free() {
	for _, c := range a.copies {
		platform.Free(c.memory)
		platform.Free(c.original)
	}
}
