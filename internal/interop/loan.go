package interop

import (
	"bytes"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// loan is a writable Python buffer whose copy is an argument of a call.
type loan struct {
	cpy.Buffer
	array  jni.Ref
	letter byte
	// original is what Java was given. Only what differs from it is copied back, so that what other
	// threads write meanwhile stays. Without it everything is.
	original []byte
}

func (l loan) end() {
	l.Release()
	platform.Free(l.original)
}

func memoryOf(b cpy.Buffer) []byte { return unsafe.Slice((*byte)(b.Data), b.Size) }

func address(memory []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(memory)) }

// allocate returns memory for platform.Free, or nil with an exception pending.
func allocate(size int) []byte {
	memory := platform.Allocate(size)
	if memory == nil {
		cpy.Raise(cpy.MemoryError, "no memory to copy an array of %d bytes", size)
	}
	return memory
}

// copyBuffer makes an array of a buffer whose items convert.
func (s scope) copyBuffer(buffer cpy.Buffer, item *class) (jni.Ref, bool) {
	array, _, ok := s.copyItems(buffer, item, false)
	return array, ok
}

// copyItems can keep what it gave to Java, which the caller then frees.
func (s scope) copyItems(buffer cpy.Buffer, item *class, keep bool) (array jni.Ref, given []byte, ok bool) {
	s.Trace(abi.TraceMemory, "copying a buffer of %d bytes to Java", buffer.Size)
	shape, length, source := shapeOf(buffer), buffer.Size/buffer.ItemSize, memoryOf(buffer)
	if array, ok = s.newArray(item, length); !ok || length == 0 {
		return array, nil, ok
	}
	if verbatim := shape.Verbatim(item.Letter); keep || !verbatim {
		if given = allocate(length * rules.SizeOf(item.Letter)); given == nil {
			return 0, nil, false
		}
		if verbatim {
			copy(given, source)
		} else if at := shape.Convert(given, source, item.Letter); at >= 0 && !s.wraps.Load() {
			ok = cpy.Raise(cpy.ValueError, "a Java %s cannot hold item %d exactly (convert the array to floats to round it)", item.Name, at) != 0
		}
		source = given
	}
	if ok = ok && s.SetRegion(item.Letter, array, 0, length, address(source)); !ok || !keep {
		platform.Free(given)
		given = nil
	}
	return array, given, ok
}

// passBuffer copies a buffer for a parameter. Unless jpy.JMethod's marks say otherwise, what Java writes comes back.
func (s scope) passBuffer(to *passage, p cpy.Ptr, item *class, marks int32) (array jni.Ref, ok bool) {
	if marks&abi.MarkOutput == 0 && !s.complete(p, item.Letter) {
		return 0, false
	}
	mutable := marks&abi.MarkMutable != 0
	buffer, ok := p.Buffer(mutable)
	if !ok {
		return 0, false
	}
	lent := loan{Buffer: buffer, letter: item.Letter}
	switch shape := shapeOf(buffer); {
	case !shape.Converts(item.Letter):
		lent.array, ok = s.toArray(p, item) // item by item, which says what is wrong with them
	case marks&abi.MarkOutput != 0:
		lent.array, ok = s.newArray(item, buffer.Size/buffer.ItemSize)
	default:
		watched := !buffer.ReadOnly && marks&abi.MarkCopied == 0
		lent.array, lent.original, ok = s.copyItems(buffer, item, watched)
	}
	if ok && (mutable || lent.original != nil) {
		to.buffers = append(to.buffers, lent)
	} else {
		lent.end()
	}
	return lent.array, ok
}

// settle copies back what Java wrote. If that fails it raises, unless an exception is pending already.
func (s scope) settle(l loan, pending bool) bool {
	shape, memory, size := shapeOf(l.Buffer), memoryOf(l.Buffer), rules.SizeOf(l.letter)
	sameItems := shape.Converts(l.letter) && (shape.Matches(l.letter) || l.letter != 'F' && l.letter != 'D')
	changed := false
	eachChunk(s.Env, l.array, l.letter, func(at int, now []byte) {
		var original []byte
		if l.original != nil {
			if original = l.original[at:][:len(now)]; bytes.Equal(now, original) {
				return
			}
		}
		if changed = true; !sameItems {
			return
		}
		if shape.Swapped {
			rules.Swap(now, size)
			rules.Swap(original, size)
		}
		if original == nil {
			copy(memory[at:], now)
		} else {
			rules.Merge(memory[at:][:len(now)], now, original, size)
		}
	})
	if changed && !sameItems && !pending {
		return cpy.Raise(cpy.TypeError, "Java wrote to its %s[], but the buffer that it was made from has other items (pass one of that type)",
			rules.NameOf(l.letter)) != 0
	}
	return true
}

// eachChunk reads a primitive array in parts that stay in the processor's cache. at counts bytes.
func eachChunk(env jni.Env, array jni.Ref, letter byte, visit func(at int, chunk []byte)) {
	const most = 32 << 10
	size := rules.SizeOf(letter)
	total := env.ArrayLength(array) * size
	room := make([]byte, min(total, most))
	for at := 0; at < total; at += most {
		chunk := room[:min(most, total-at)]
		env.GetRegion(letter, array, at/size, len(chunk)/size, address(chunk))
		visit(at, chunk)
	}
}
